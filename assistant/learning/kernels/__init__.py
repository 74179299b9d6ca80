"""The compiled part of the learner.

In: coded arrays. Out: the scores of families, and the best order that a climb reaches.
"""
