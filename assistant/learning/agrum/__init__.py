"""What pyAgrum does.

In: binned values. Out: the PRM's tables, or the graph of the paper's hill climbing.
"""
