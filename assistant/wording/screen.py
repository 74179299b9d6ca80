"""The labels of the full-screen app."""

from rich.cells import cell_len

from assistant.model.constraints import Basis
from assistant.model.graph import Edge
from assistant.model.questions import Asking, Question
from assistant.model.schema import Role, Schema
from assistant.model.study import Hypothesis
from assistant.model.survey import Attribute, Survey
from assistant.model.view import Stage, View
from assistant.wording.phrases import counted, listing, number
from assistant.wording.short_labels import BASIS_NAMES, arrow, class_title
from assistant.wording.speech import sentence

TITLE = "ontocause"
WORKING, STOPPING = "Working", "Stopping"
VERDICT, VERDICT_SO_FAR = "Verdict: ", "Verdict so far: "
NOT_YET, SETTLING = "not yet known", "working it out"
EVERYTHING = "All causal relations"

PANE_HINT = "You can type here too"
SEARCH_HINT = "What would you like to do?"

CLASS_STACK = "Class stack"
NO_CLASSES = "Once you ask a question, its attributes are stacked here in classes, earliest first."
NO_LINKS = "has no links"
FIRM, ASSUMED, OPEN = "firm", "assumed", "open"
ASKED, SELECTED, UNDRAWN = "asked", "selected", "links not drawn"

INCLUDE, AS_SUGGESTED, DROP, LATER = "use", "suggested", "drop", "later"
FIXED, NOT_FIXED = "fixed", "not fixed"
SET_ASIDE = "set aside"

HELP, GRAPH, LIST, UNDO, COMMANDS, QUIT = "Help", "Graph", "List", "Undo", "Commands", "Quit"
PANELS, CANCEL, BACK = "Panels", "Cancel", "Back"
MOVE, CHANGE, SAME_FOR_ALL, SEND, SHOW = "Move", "Change", "Same for all", "Send all", "Show"
ATTRIBUTE, LINK, FOLLOW = "Attribute", "Link", "Follow"
KEEP, REVERSE, REMOVE, WHY = "keep", "reverse", "remove", "why?"

DOORS = {GRAPH: "explore the graph", LIST: "list the attributes"}
EXPORT_FILES = ("report.html", "graph.svg", "table.csv", "findings.ttl")

_KEY_NAMES = {"escape": "Esc", "up": "↑↓", "left": "←→", "pageup": "PgUp", "pagedown": "PgDn"}


def key_name(key: str) -> str:
    return _KEY_NAMES.get(key) or key.replace("ctrl+", "^").title()


def hint(view: View) -> str:
    """What the empty prompt suggests."""
    if view.pending[2:]:
        return 'Answer, or Ctrl+L for all at once, or "use the defaults"'
    if view.question:
        return 'Answer, ask "why?", or skip to the verdict: "use the defaults"'
    if view.stage is Stage.VERDICT:
        return 'Try "is it robust?", another question, or "export to report.html"'
    return "Ask a question, such as: Does X cause Y?   Tab completes names."


def survey_title(survey: Survey) -> str:
    cases, attributes = counted(survey.unit.count, "case"), counted(len(survey.useful), "attribute")
    unit = "" if survey.unit.name == "case" else f"{survey.unit.name}: "
    return f"{unit}{cases}, {attributes}"


def hypothesis_title(hypothesis: Hypothesis) -> str:
    """A question, since an arrow here could be taken for a finding."""
    causes, effects = listing(hypothesis.causes, most=3), listing(hypothesis.effects, most=3)
    return f"{'Do' if hypothesis.causes[1:] else 'Does'} {causes} cause {effects}?"


def class_heading(schema: Schema, position: int, width: int) -> str:
    """Where room is short it keeps the step, or the role if the step has other classes too."""
    each = schema.classes[position]
    title = class_title(each)
    brief = title.replace(f": {each.role}", f": {each.role[:4]}.")
    alone = sum(other.step == each.step for other in schema.classes) == 1
    shortest = each.step if each.step and alone else title.rpartition(": ")[2]
    headings = [f"{position + 1} {words}" for words in (title, brief, shortest)]
    return next((heading for heading in headings if cell_len(heading) <= width), headings[-1])


def stack_title(hidden_rows: int) -> str:
    return f"{CLASS_STACK} +{hidden_rows}" if hidden_rows > 0 else CLASS_STACK


def graph_title(shown: int, total: int) -> str:
    return "Graph" if shown == total else f"Graph: {shown} of {total}"


def link_caption(edge: Edge, place: int, total: int) -> str:
    facts = f"{BASIS_NAMES[edge.basis]}, {counted(edge.cases, 'case')}"
    caption = f"Link {place} of {total}: {arrow(edge)} ({facts})"
    if edge.basis is Basis.OPEN:
        return f"{caption}. To keep it is to say that {edge.cause} causes {edge.effect}."
    return caption


def list_title(question: Question | None, pending: int, listed: int) -> str:
    if not pending or question is None:
        return counted(listed, "attribute")
    if question.kind is Asking.FIXED:
        return "What was set, or fixed from the start?"
    return (
        f"{'Place' if question.kind is Asking.PLACE else 'Confirm'} {counted(pending, 'attribute')}"
    )


def suggested(role: Role) -> str:
    return f"{role}?"


def values_in_brief(attribute: Attribute) -> str:
    if attribute.mean is not None:
        return f"mean {number(attribute.mean)}"
    return ", ".join(level for level, _ in sorted(attribute.levels, key=lambda each: -each[1])[:8])


def attribute_caption(attribute: Attribute, units: int) -> str:
    if attribute.set_aside:
        return f"{attribute.name} is {SET_ASIDE}: {sentence(attribute.set_aside)}"
    return f"{attribute.name}: known for {attribute.count:,} of {units:,}. Path: {attribute.path}"


def questions_left(count: int) -> str:
    return f"{counted(count, 'question')} left"


def waiting(count: int) -> str:
    return f"{counted(count, 'line')} waiting"


def more(rows: int) -> str:
    return f"{rows:,} more"


def unsent(count: int) -> str:
    them = "it" if count == 1 else "them"
    return f"{counted(count, 'waiting line')} not sent. The Up key brings {them} back."
