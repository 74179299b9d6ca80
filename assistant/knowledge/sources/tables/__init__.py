"""Tables: CSV and the like, workbooks, Parquet files and DataFrames.

In: documents or DataFrames, and the graph that lies beside them. Out: triples, a subject for each
row and a property for each column, after tables of one shape were stacked and the others joined.
"""
