"""What every later stage asks of a source of triples, and the arrays that carry the answers.

In: terms and properties. Out: columns of integers that stand for terms.
"""
