"""The verdict.

In: a direction and its estimates. Out: a finding for each pair of the hypothesis.
"""
