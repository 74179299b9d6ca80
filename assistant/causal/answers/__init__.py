"""The expert's questions about a study.

In: an act and the evidence. Out: replies.
"""
