"""Which attributes are of use.

In: attributes with their values. Out: those to set aside, each with its reason.
"""
