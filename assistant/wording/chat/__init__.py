"""The conversation itself.

In: the dialogue's replies. Out: questions, echoes, notices and help.
"""
