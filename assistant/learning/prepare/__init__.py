"""The learner's input.

In: a table and constraints. Out: coded arrays, in an order that depends on the values alone.
"""
