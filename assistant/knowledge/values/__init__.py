"""Literals as numbers, dates or categories.

In: a column of terms. Out: its values in one unit of measure, and remarks on how they were read.
"""
