"""Statistics that the learner and the verdicts share.

In: a table's columns. Out: distributions, regression terms, the test of a link, an account of how
rows depend on each other, and reachability. It knows nothing of RDF.
"""
