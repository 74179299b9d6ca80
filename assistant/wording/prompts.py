"""The questions of the four steps, and the news between them."""

from collections.abc import Iterator

from assistant.model.constraints import Basis
from assistant.model.graph import Edge
from assistant.model.questions import Asking
from assistant.model.replies import Line, Tone
from assistant.model.schema import Role, SchemaClass
from assistant.model.talk import Changes, Enriching, Learned, Links, Overwrite, Prompt, Stack
from assistant.wording.phrases import counted, listing
from assistant.wording.short_labels import BASIS_NAMES, arrow, class_title
from assistant.wording.speech import phrase

_WHY_THIS_WAY = {
    Basis.DATA: "The data point it this way.",
    Basis.TIME: "The order of steps points it this way.",
    Basis.EXPERT: "What you told me points it this way.",
    Basis.IMPLIED: "Its direction follows from other arrows.",
    Basis.ASSUMED: "Only an assumption points it this way; the data cannot tell.",
    Basis.OPEN: "Nothing says which way it points; the data cannot tell.",
}
_ROLE_IN_WORDS = {
    Role.EXPLAINING: "explaining (a possible cause)",
    Role.CONSEQUENCE: "a consequence (an outcome)",
}
_MOST_CHANGES = 6


@phrase.register
def _prompt(reply: Prompt) -> Iterator[Line]:
    names = reply.question.names
    if reply.question.kind is Asking.CONFIRM:
        several = ', or "exclude" some' if names[1:] else ""
        yield Line(f"Use {listing(names)}? (yes, no{several})", Tone.QUESTION)
    elif reply.suggestion:
        yield Line(f"{_placing(names[0], reply.suggestion)} [{reply.left} left]", Tone.QUESTION)
    elif reply.edge:
        yield Line(f"{_judging(reply.edge)} [{reply.left} left]", Tone.QUESTION)


def _placing(name: str, suggestion: SchemaClass) -> str:
    step = f" in {suggestion.step}" if suggestion.step else ""
    return (
        f"Add {name} as {_ROLE_IN_WORDS[suggestion.role]}{step}? "
        "(yes, explaining, consequence, drop it, don't know)"
    )


def _judging(edge: Edge) -> str:
    return (
        f"{edge.cause} → {edge.effect}? {_WHY_THIS_WAY[edge.basis]} "
        "(keep, reverse, remove, don't know)"
    )


@phrase.register
def _overwrite(reply: Overwrite) -> Iterator[Line]:
    yield Line(f"{reply.path} already exists. Overwrite it? (yes or no)", Tone.QUESTION)


@phrase.register
def _enriching(reply: Enriching) -> Iterator[Line]:
    yield Line(f"I found {counted(reply.count, 'other attribute')} that could play a part.")
    if reply.steps[1:]:
        yield Line(f"The steps are {listing(reply.steps)}.", Tone.DETAIL)


@phrase.register
def _learned(reply: Learned) -> Iterator[Line]:
    links, attributes = counted(reply.edges, "link"), counted(reply.attributes, "attribute")
    yield Line(f"The data show {links} among {attributes}.")


@phrase.register
def _changes(reply: Changes) -> Iterator[Line]:
    for move in reply.moves[:_MOST_CHANGES]:
        where = "a new class, " if move.class_is_new else ""
        yield Line(f"{move.name} moves to {where}{class_title(move.into)}.")
    if further := reply.moves[_MOST_CHANGES:]:
        yield Line(f"Also moved: {listing(move.name for move in further)}.")
    groups = {
        "New": reply.added,
        "Gone": reply.lost,
        "Turned round": reply.turned,
        "Direction now settled": reply.settled,
        "Direction now in doubt": reply.opened,
    }
    for title, edges in groups.items():
        if edges:
            yield Line(f"{title}: {listing(map(arrow, edges), most=_MOST_CHANGES)}.")
    if not any(groups.values()):
        yield Line("No other link changed.", Tone.DETAIL)


@phrase.register
def _stack(reply: Stack) -> Iterator[Line]:
    yield Line("The classes, earliest first:")
    for index, each in enumerate(reply.schema.classes, 1):
        yield Line(f"{index}. {class_title(each)}: {', '.join(each.attributes)}")


@phrase.register
def _links(reply: Links) -> Iterator[Line]:
    graph, around = reply.graph, set(reply.around)
    edges = [edge for edge in graph.edges if not around or around & set(edge.arc)]
    of_what = f" of {listing(reply.around)}" if around else ""
    yield Line(f"Links{of_what}:" if edges else f"I found no links{of_what}.")
    for edge in edges:
        yield Line(f"- {arrow(edge)} ({BASIS_NAMES[edge.basis]}, {counted(edge.cases, 'case')})")
    linked = {name for edge in edges for name in edge.arc}
    if edges and not around and (alone := [name for name in graph.nodes if name not in linked]):
        yield Line(f"Linked to nothing: {listing(alone)}.", Tone.DETAIL)
