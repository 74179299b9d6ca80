"""What a line may mean where the grammar cannot account for it.

In: a line, and the names found in it. Out: acts, each with its probability.
"""
