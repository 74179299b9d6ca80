"""The meaning of the triples.

In: a store. Out: a graph with its ontology, its labels and paths along its properties.
"""
