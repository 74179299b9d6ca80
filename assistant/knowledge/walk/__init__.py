"""The walk from the cases to their values.

In: a graph and some of its nodes. Out: every path from them that ends in values.
"""
