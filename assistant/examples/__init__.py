"""Generated knowledge bases with a known truth."""
