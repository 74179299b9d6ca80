"""From RDF to attributes and a table."""
