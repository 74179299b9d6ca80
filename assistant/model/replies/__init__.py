"""What there is to tell the expert, as facts.

Every layer makes them, and `wording` puts them into words.
"""
