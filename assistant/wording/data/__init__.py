"""What was read.

In: remarks on sources, rows and attributes. Out: lines.
"""
