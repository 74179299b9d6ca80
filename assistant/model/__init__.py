"""Frozen values that the layers pass to one another."""
