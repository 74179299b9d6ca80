"""Second opinions on edges.

In: the edges of a search. Out: those that fail a test on the values that are really there.
"""
