"""Words.

In: a line, a label or a phrase of the grammar. Out: words that can be compared.
"""
