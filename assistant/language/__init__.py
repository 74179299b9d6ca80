"""From text to acts, and from names to entities."""
