"""The names of a knowledge base.

In: a survey, and some typed words. Out: the entities that those words could name.
"""
