"""What was found.

In: findings and analyses. Out: lines, and the text of a report.
"""
