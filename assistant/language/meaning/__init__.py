"""Acts.

In: parsed clauses and the open question. Out: the acts that they ask for.
"""
