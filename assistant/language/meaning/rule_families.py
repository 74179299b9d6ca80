"""Families of the rules in grammar/ that are treated alike."""

REACTIONS = frozenset({"yes", "no", "approve", "acknowledge", "disapprove", "unsure"})
SUPPOSITIONS = frozenset({"hypothesis", "claim", "loose_claim", "check", "explore"})
JUDGEMENTS = frozenset({"keep", "reverse", "turn", "remove"})
ENQUIRIES = frozenset(
    {"why", "effect", "causes_of", "effects_of", "optimise", "experiment", "show", "query", "help"}
    | {"subgroups", "mediation", "curve", "checks", "methods"}
)

ANSWERS = JUDGEMENTS | {"exclude", "include", "discard", "retain", "place", "bare_place", "why"}
"""These can go without names, and are then about what was said before or what was asked."""

PROPS = frozenset({"check", "insist", "contrast", "spare"})
"""These only lend their force to another clause."""
