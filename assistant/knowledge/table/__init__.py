"""The table that a study learns from.

In: screened attributes and the expert's edits. Out: a survey, its overview, a column's SPARQL.
"""
