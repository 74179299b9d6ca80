"""The questions of the four steps, and the news between them."""

from collections.abc import Iterator

from assistant.model.constraints import Basis
from assistant.model.graph import Edge
from assistant.model.questions import Asking
from assistant.model.replies.reply import Line, Tone
from assistant.model.replies.talk import (
    Changes,
    ClassWanted,
    Enriching,
    Learned,
    Links,
    Overwrite,
    Prompt,
    Stack,
    UndecidedJoin,
)
from assistant.model.schema import Role, SchemaClass
from assistant.wording.phrases import counted, listing
from assistant.wording.results.sizes import what_fixed
from assistant.wording.short_labels import BASIS_NAMES, arrow, class_title
from assistant.wording.speech import phrase

_NOT_ESTABLISHED = {
    Basis.ASSUMED: "They are linked; that it runs this way is only an assumption.",
    Basis.OPEN: "They are linked, but the data do not establish which way.",
}
_ROLE_IN_WORDS = {
    Role.EXPLAINING: "explaining (a possible cause)",
    Role.CONSEQUENCE: "a consequence (an outcome)",
}
_MOST_CHANGES = 6
_MOST_TICKED = 12


@phrase.register
def _prompt(reply: Prompt) -> Iterator[Line]:
    names = reply.question.names
    if reply.question.kind is Asking.CONFIRM:
        several = ', or "exclude" some' if names[1:] else ""
        yield Line(f"Use {listing(names)}? (yes, no{several})", Tone.QUESTION)
    elif reply.question.kind is Asking.FIXED:
        yield from _asking_if_fixed(names, reply.reasons)
    elif reply.suggestion:
        yield Line(f"{_placing(names[0], reply.suggestion)} [{reply.left} left]", Tone.QUESTION)
    elif reply.edge:
        yield Line(f"{_judging(reply.edge)} [{reply.left} left]", Tone.QUESTION)


def _asking_if_fixed(names: tuple[str, ...], reasons: tuple[str, ...]) -> Iterator[Line]:
    if reasons:
        yield Line("What was set, or fixed from the start? Nothing in the study can cause that.")
        for name, reason in zip(names[:_MOST_TICKED], reasons, strict=False):
            yield Line(f"  [x] {name} ({reason})")
        yield Line('To name others, say "we set X".', Tone.DETAIL)
    yield Line(
        f"{'Were' if names[1:] else 'Was'} {listing(names)} set, or fixed from the start? "
        "(yes, no, don't know)",
        Tone.QUESTION,
    )


def _placing(name: str, suggestion: SchemaClass) -> str:
    step = f" in {suggestion.step}" if suggestion.step else ""
    return (
        f"Add {name} as {_ROLE_IN_WORDS[suggestion.role]}{step}? "
        "(yes, explaining, consequence, drop it, don't know)"
    )


def _judging(edge: Edge) -> str:
    reason = _NOT_ESTABLISHED.get(edge.basis) or f"It points this way: {what_fixed(edge)}."
    return f"Does {edge.cause} cause {edge.effect}? {reason} (keep, reverse, remove, don't know)"


@phrase.register
def _overwrite(reply: Overwrite) -> Iterator[Line]:
    yield Line(f"{reply.path} already exists. Overwrite it? (yes or no)", Tone.QUESTION)


@phrase.register
def _undecided_join(reply: UndecidedJoin) -> Iterator[Line]:
    yield Line(
        f"I cannot tell which column of {reply.table} names the cases of {reply.other}, so they "
        "are not joined yet.",
        Tone.WARNING,
    )


@phrase.register
def _class_wanted(reply: ClassWanted) -> Iterator[Line]:
    yield Line(reply.trouble or "This endpoint is too large to survey as a whole.", Tone.WARNING)
    for number, (iri, count) in enumerate(reply.classes, 1):
        yield Line(f"{number}. {iri}" + (f" ({counted(count, 'member')})" if count else ""))
    how = "Give its number, or its IRI" if reply.classes else "Type its IRI"
    yield Line(f"Which class are your cases? {how}.", Tone.QUESTION)


@phrase.register
def _enriching(reply: Enriching) -> Iterator[Line]:
    if reply.count:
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
