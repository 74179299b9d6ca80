"""Paths as attributes.

In: the paths of a walk. Out: named attributes with a value for each case, and the order of steps.
"""
