"""RDF files.

In: documents in any syntax. Out: a store in memory, kept in a cache for next time.
"""
