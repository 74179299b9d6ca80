"""Short names for things, shared by the chat, the panels and the reports."""

from assistant.model.constraints import Basis
from assistant.model.graph import Edge
from assistant.model.replies.findings import Verdict
from assistant.model.schema import SchemaClass
from assistant.model.view import Stage

STAGE_NAMES = {
    Stage.HYPOTHESIS: "Question",
    Stage.IDENTIFY: "Attributes",
    Stage.ENRICH: "Classes",
    Stage.REVIEW: "Links",
    Stage.VERDICT: "Verdict",
}

VERDICT_NAMES = {
    Verdict.SUPPORTED: "supported",
    Verdict.IF_DIRECTION_HOLDS: "only if the direction holds",
    Verdict.REVERSED: "the other way round",
    Verdict.TOO_LITTLE_DATA: "too little data",
    Verdict.NOT_SUPPORTED: "not supported",
    Verdict.CANNOT_CHECK: "cannot be checked",
}

BASIS_NAMES = {
    Basis.DATA: "from the data",
    Basis.TIME: "from time order",
    Basis.EXPERT: "your word",
    Basis.IMPLIED: "follows from other arrows",
    Basis.ASSUMED: "only assumed",
    Basis.OPEN: "direction open",
}


def class_title(each: SchemaClass) -> str:
    title = f"{each.role} {each.depth + 1}" if each.depth else str(each.role)
    return f"{each.step}: {title}" if each.step else title


def arrow(edge: Edge) -> str:
    """An open edge gets no arrowhead, so that it never suggests a direction."""
    return f"{edge.cause} {'—' if edge.basis is Basis.OPEN else '→'} {edge.effect}"
