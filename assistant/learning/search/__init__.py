"""The search for a graph.

In: coded arrays. Out: the best-scoring DAG that firm knowledge allows.
"""
