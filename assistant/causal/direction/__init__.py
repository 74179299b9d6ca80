"""Which way?

In: firm knowledge, the data and the graph. Out: the directions that are established, and by what.
"""
