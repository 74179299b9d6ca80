"""What a row is.

In: a graph. Out: the candidates for the unit of analysis, scored, and the one chosen.
"""
