"""The table that a study learns from.

In: attributes and the expert's edits. Out: a survey, with the clock and the groups of its rows;
its overview; a column's SPARQL.
"""
