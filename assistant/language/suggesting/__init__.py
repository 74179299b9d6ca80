"""Sentences that the assistant offers.

In: an act, or the start of a line. Out: plain sentences that the grammar reads.
"""
