"""Statistics that the learner and the verdicts share.

In: arrays of numbers. Out: distributions, regressions and tests. It knows nothing of RDF.
"""
