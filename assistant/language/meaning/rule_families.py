"""Families of the rules in grammar/ that are treated alike."""

REACTIONS = frozenset({"yes", "no", "approve", "acknowledge", "disapprove", "unsure"})
JUDGEMENTS = frozenset({"keep", "reverse", "turn", "remove"})

ANSWERS = JUDGEMENTS | {"exclude", "include", "discard", "retain", "place", "bare_place", "why"}
"""These can go without names, and are then about what was said before or what was asked."""

PROPS = frozenset({"check", "insist", "contrast", "spare"})
"""These only lend their force to another clause."""
