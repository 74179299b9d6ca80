"""Clauses.

In: a line. Out: its tokens, and the cheapest way to read them as clauses of the grammar.
"""
