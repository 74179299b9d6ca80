"""The hidden causes that the expert stated, as nodes that a graph format can hold."""

from assistant.export.safe_names import distinct, label
from assistant.model.constraints import Arc
from assistant.model.study import Study

HIDDEN = "hidden cause"


def hidden_causes(study: Study) -> dict[str, Arc]:
    """A name that no attribute has, for each pair that shares one."""
    pairs = sorted(study.evidence.constraints.confounded)
    names = study.evidence.table.names
    taken = (*names, *map(label, names))
    return dict(zip(distinct([HIDDEN] * len(pairs), str, taken), pairs, strict=True))


def hidden_cause_notes(study: Study) -> list[str]:
    """For a fitted model, which can have no node that was never measured."""
    return [
        f"The expert stated a {HIDDEN} of {one} and {other}. This model lacks it."
        for one, other in hidden_causes(study).values()
    ]
