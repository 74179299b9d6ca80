"""Directions.

In: a DAG and firm knowledge. Out: the essential graph, with what fixes each arrow.
"""
