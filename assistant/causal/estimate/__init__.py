"""How much?

In: a cause, an effect and the established directions. Out: what to adjust for, and the effect's
size, interval and p-value under each defensible adjustment.
"""
