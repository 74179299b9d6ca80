"""The plain and JSON front ends."""
