"""How much?

In: a cause, an effect and what to adjust for. Out: the effect's size, interval and p-value.
"""
