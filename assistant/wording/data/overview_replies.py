"""The opening of a chat, and the answer to "why these rows?"."""

from collections.abc import Iterable

from assistant.model.replies.overview import (
    ChosenBy,
    Omission,
    Overview,
    PropertiesOmitted,
    Trait,
    UnitScore,
    WhyTheseRows,
)
from assistant.model.replies.reply import Line, Tone
from assistant.wording.phrases import counted, listing
from assistant.wording.speech import phrase

_CHOSEN_BY = {
    ChosenBy.SCORE: "since that gives the most to learn from",
    ChosenBy.EXPERT: "as you asked",
    ChosenBy.QUESTION: "since those have the attributes in your question",
}
_OMISSIONS = {
    Omission.BETWEEN_CASES: "links that only name another case or thing",
    Omission.DOCUMENTATION: "notes and references rather than data",
    Omission.INDIRECT: "too rare, or too far from these cases",
    Omission.NOT_REACHED: "not reached from these cases",
}
_TRAITS = {
    Trait.STANDS_ALONE: "is part of nothing else",
    Trait.ONE_VALUE: "holds only one measurement",
    Trait.JOINABLE: "is a record that can be joined with others",
    Trait.STEP: "is one step of a sequence",
    Trait.NAMELESS_PART: "is an unnamed part of something",
    Trait.RESULT: "is a result rather than a thing studied",
    Trait.PART: "belongs to another of these",
    Trait.JOINED: "is put together from several records",
    Trait.CLASSLESS: "has no class of its own",
    Trait.VAGUE_CLASS: "has a class that says little",
    Trait.CODE_LIST: "is an entry in a list of codes",
}


@phrase.register
def _overview(reply: Overview) -> Iterable[Line]:
    rows = "" if reply.unit in ("case", "row") else f", one row per {reply.unit}"
    cases = counted(reply.count, "case") + rows
    if reply.triples is None:
        yield Line(f"I read the table as {cases}.")
    else:
        yield Line(f"The graph holds {counted(reply.triples, 'fact')}. I read it as {cases}.")
    useful = counted(len(reply.useful), "useful attribute")
    names = f": {listing(reply.useful, most=10)}" if reply.useful else ""
    aside = f" {reply.set_aside:,} set aside." if reply.set_aside else ""
    yield Line(f"{useful}{names}.{aside}")
    if reply.recorded:
        yield Line(
            f"So few cases can't show what varies. They record {listing(reply.recorded, most=8)}."
        )
    if reply.steps:
        yield Line(f"Steps, in order: {listing(reply.steps, most=24)}.")
    if reply.occasions:
        occasions = listing(reply.occasions, most=12)
        yield Line(f"Attributes are in time order by when they were measured: {occasions}.")
    if reply.unordered:
        yield Line(
            f"{counted(len(reply.unordered), 'step has', 'steps have')} no known place in time."
        )
    for remark in reply.remarks:
        yield from phrase(remark)
    if reply.runner_up:
        name, count = reply.runner_up
        yield Line(
            f"One row per {name} ({count:,}) would do nearly as well: "
            f"say “one row per {name}” to switch, or ask “why these rows?”"
        )
    if others := [each for each in reply.other_units if each != reply.runner_up]:
        sized = (f"{name} ({count:,})" for name, count in others)
        yield Line(f"A row could also be one {listing(sized, 'or')}.", Tone.DETAIL)
    if reply.questions:
        yield Line("You could ask:")
        yield from (Line(f"  Does {cause} cause {effect}?") for cause, effect in reply.questions)


@phrase.register
def _properties_omitted(reply: PropertiesOmitted) -> Iterable[Line]:
    names = listing(reply.names, most=12)
    yield Line(f"Set aside as {_OMISSIONS[reply.reason]}: {names}.", Tone.DETAIL)


@phrase.register
def _why_these_rows(reply: WhyTheseRows) -> Iterable[Line]:
    chosen = f"There is one row per {reply.unit} ({reply.count:,})"
    others = [each.name for each in reply.candidates if each.name != reply.unit]
    if not others:
        yield Line(f"{chosen}. Nothing else in the data has values to learn from.")
        return
    yield Line(f"{chosen}, {_CHOSEN_BY[reply.chosen_by]}. These could be the rows, the best first:")
    yield from (Line(f"  {_scored(each)}") for each in reply.candidates)
    yield Line(
        "The score is the number of attributes that vary (an indirect or incomplete one counts "
        "for less), times the logarithm of the number of cases, times the factors shown.",
        Tone.DETAIL,
    )
    yield Line(f"To switch, say “one row per {others[0]}”.", Tone.DETAIL)


def _scored(unit: UnitScore) -> str:
    traits = "".join(f"; {_TRAITS[trait]} (×{factor:g})" for trait, factor in unit.traits)
    return (
        f"{unit.name}, score {unit.score:.1f}: {counted(unit.count, 'case')}, "
        f"worth {unit.attributes:.1f} attributes{traits}"
    )
