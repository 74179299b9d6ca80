"""A small pretrained text encoder, run in NumPy. weights/NOTICE says where it comes from.

In: some text. Out: a vector for each piece of a word, or one for the meaning of the whole.
"""
