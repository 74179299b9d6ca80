"""Each decision in a few words, so that a misreading is seen at once."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from assistant.language import spell
from assistant.model.acts import Act, Verb
from assistant.model.questions import Asking
from assistant.model.replies.reply import Line, Tone
from assistant.model.replies.talk import Choice, Contradicts, Decided, Echo, Said, TakenAs, Unfit
from assistant.wording.phrases import listing
from assistant.wording.speech import phrase

_GISTS = {
    Verb.HYPOTHESIS: "question: {do} {causes} cause {effects}?",
    Verb.EXPLORE: "look for all causal relations",
    Verb.DEFAULTS: "defaults for every open question",
    Verb.ASK_LESS: "ask only what could change the verdict",
    Verb.ASK_ALL: "ask about everything",
    Verb.EXCLUDE: "leave out {names}",
    Verb.INCLUDE: "include {names}",
    Verb.ONLY: "use only {names}",
    Verb.SET: "{names} set or fixed from the start, so not caused by anything in the study",
    Verb.SELECTED: "the cases were selected on {names}",
    Verb.GROUP: "rows with the same {names} are not independent",
    Verb.ORDER: "{causes} before {effects}",
    Verb.FORBID: "{causes} can't cause {effects} (the other way stays possible)",
    Verb.REQUIRE: "{causes} → {effects} is certain",
    Verb.KEEP: "keep {causes} → {effects}",
    Verb.REVERSE: "reverse to {causes} → {effects}",
    Verb.REMOVE: "no direct link between {causes} and {effects}, either way",
    Verb.RANDOMISED: "{names} randomised, so without a cause",
    Verb.CONFOUNDED: "{names} share a hidden cause",
    Verb.FORGET: "forget what was said about {names}",
    Verb.UNIT: "one row per {names}",
    Verb.CUT: "cut {names} at {numbers}",
    Verb.RENAME: "rename {names} to {new_name}",
    Verb.THRESHOLD: "names must match by at least {numbers}",
}

_ANSWER_GISTS: dict[tuple[Verb, Asking | None], str] = {
    (Verb.YES, Asking.CONFIRM): "use {names}",
    (Verb.UNSURE, Asking.CONFIRM): "use {names} for now",
    (Verb.NO, Asking.CONFIRM): "not all of them, so one at a time",
    (Verb.UNSURE, Asking.FIXED): "{names} only assumed to be fixed from the start",
    (Verb.NO, Asking.FIXED): "{names} not fixed from the start",
    (Verb.YES, Asking.PLACE): "{names} in the suggested class (an assumption)",
    (Verb.UNSURE, Asking.PLACE): "{names} in the earliest explaining class (an assumption)",
    (Verb.UNSURE, Asking.JUDGE): "the link between {names} stays as learned",
    (Verb.CHOOSE, Asking.CLARIFY): "disagreement about {names} settled",
    (Verb.UNSURE, Asking.CLARIFY): "{names} left undecided",
    (Verb.FORGET, Asking.PLACE): "{names} released from the class you gave it",
}


def gist(act: Act) -> str:
    if act.verb is Verb.PLACE:
        where = " in ".join(part for part in (act.role, act.step) if part)
        return f"{listing(act.names)}: {where}"
    if (act.verb, act.question) == (Verb.NO, Asking.FIXED) and act.names[1:]:
        return _ANSWER_GISTS[Verb.NO, Asking.CONFIRM]
    if act.verb is Verb.HYPOTHESIS and (act.lag or act.values):
        return f"question: {spell(act)}"
    template = _ANSWER_GISTS.get((act.verb, act.question)) or _GISTS.get(act.verb)
    lacks_ends = act.verb in _NEED_SUBJECT and not (act.causes and act.effects)
    if template is None or lacks_ends or act.adjustment:
        return spell(act)
    names = listing(act.names)
    return template.format(
        do="do" if act.causes[1:] else "does",
        causes=listing(act.causes),
        effects=listing(act.effects),
        names=names,
        new_name=act.new_name,
        numbers=listing(f"{each:.12g}" for each in act.numbers),
    ).strip()


_NEED_SUBJECT = (Verb.KEEP, Verb.REVERSE, Verb.REMOVE)


def _credited(said: Said) -> str:
    return f"{gist(said.act)} (from {Path(said.source).name})" if said.source else gist(said.act)


@phrase.register
def _echo(reply: Echo) -> Iterator[Line]:
    text = "; ".join(map(gist, reply.acts))
    stop = "" if text.endswith("?") else "."
    yield Line(f"{'Undone' if reply.undone else 'Noted'}: {text}{stop}", Tone.ECHO)


@phrase.register
def _contradicts(reply: Contradicts) -> Iterator[Line]:
    earlier = "; ".join(map(_credited, reply.earlier))
    yield Line(f"That contradicts what was said before: {earlier}.", Tone.WARNING)
    if reply.earlier:
        names = " and ".join(reply.earlier[0].act.mentioned[:2])
        yield Line(
            f'To change your mind, first say "forget what I said about {names}".', Tone.DETAIL
        )


@phrase.register
def _unfit(reply: Unfit) -> Iterator[Line]:
    yield Line("These decisions do not fit the data as they are now read:", Tone.WARNING)
    yield from (Line(f"- {gist(act)}", Tone.DETAIL) for act in reply.acts)


@phrase.register
def _decided(reply: Decided) -> Iterator[Line]:
    yield Line("What you have told me:" if reply.acts else "You have not stated anything yet.")
    yield from (Line(f"- {gist(act)}") for act in reply.acts)


@phrase.register
def _taken_as(reply: TakenAs) -> Iterator[Line]:
    yield Line(f"Taken as: {_plainly(reply.acts)}", Tone.ECHO)


@phrase.register
def _choice(reply: Choice) -> Iterator[Line]:
    """A reading is offered as its plain sentence, which teaches what to type next time."""
    yield from phrase(reply.preamble) if reply.preamble else ()
    disputed = any(said.source for option in reply.options for said in option)
    readings = [
        "; ".join(map(_credited, option)) if disputed else _plainly(said.act for said in option)
        for option in reply.options
    ]
    if len(readings) == 1:
        yield Line(f"Did you mean: {readings[0].removesuffix('?')}? (yes or no)", Tone.QUESTION)
        return
    if not reply.preamble:
        yield Line("Earlier studies disagree:" if disputed else "Did you mean one of these?")
    yield from (Line(f"{index}. {each}") for index, each in enumerate(readings, 1))
    numbers = listing(map(str, range(1, len(readings) + 1)), "or")
    yield Line(f"Which {'holds' if disputed else 'do you mean'}: {numbers}?", Tone.QUESTION)


def _plainly(acts: Iterable[Act]) -> str:
    return "; ".join(map(spell, acts))
