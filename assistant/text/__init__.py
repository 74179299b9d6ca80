"""Numbers, dates and identifiers as people write them.

In: a string. Out: its value, or its words. Files and typed sentences are read by the same rules.
"""
