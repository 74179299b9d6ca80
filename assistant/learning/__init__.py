"""From a table and constraints to a graph."""
