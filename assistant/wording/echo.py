"""Each decision in a few words, so that a misreading is seen at once."""

from collections.abc import Iterator
from pathlib import Path

from assistant.model.act_json import text_of
from assistant.model.acts import Act, Verb
from assistant.model.questions import Asking
from assistant.model.replies import Line, Tone
from assistant.model.talk import Choice, Contradicts, Decided, Echo, Said, Unfit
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
    Verb.FILTER: "only rows where {subject} {text} {values}",
    Verb.MISSING: "{values} means missing for {scope}",
    Verb.RETYPE: "treat {names} as a {text}",
    Verb.CUT: "cut {names} at {numbers}",
    Verb.RENAME: "rename {names} to {text}",
    Verb.AGGREGATE: "several values of {names} become: {text} {values}",
    Verb.THRESHOLD: "names must match by at least {numbers}",
}

_ANSWER_GISTS: dict[tuple[Verb, Asking | None], str] = {
    (Verb.YES, Asking.CONFIRM): "use {names}",
    (Verb.UNSURE, Asking.CONFIRM): "use {names} for now",
    (Verb.NO, Asking.CONFIRM): "not all of them, so one at a time",
    (Verb.YES, Asking.PLACE): "{names} in the suggested class (an assumption)",
    (Verb.UNSURE, Asking.PLACE): "{names} in the earliest explaining class (an assumption)",
    (Verb.UNSURE, Asking.JUDGE): "the link between {names} stays as learned",
    (Verb.CHOOSE, Asking.CLARIFY): "disagreement about {names} settled",
    (Verb.UNSURE, Asking.CLARIFY): "neither file is followed on {names}",
    (Verb.FORGET, Asking.PLACE): "{names} released from the class you gave it",
}


def gist(act: Act) -> str:
    if act.verb is Verb.PLACE:
        where = " in ".join(part for part in (act.role, act.step) if part)
        return f"{listing(act.names)}: {where}"
    template = _ANSWER_GISTS.get((act.verb, act.question)) or _GISTS.get(act.verb)
    if template is None or (act.verb in _NEED_SUBJECT and not (act.causes and act.effects)):
        return _plain_gist(act)
    names = listing(act.names)
    return template.format(
        do="do" if act.causes[1:] else "does",
        causes=listing(act.causes),
        effects=listing(act.effects),
        names=names,
        subject=names or "the date",
        scope=names or "every attribute",
        text=text_of(act),
        values=listing(act.values),
        numbers=listing(f"{each:.12g}" for each in act.numbers),
    ).strip()


_NEED_SUBJECT = (Verb.KEEP, Verb.REVERSE, Verb.REMOVE)


def _plain_gist(act: Act) -> str:
    subject = " → ".join(listing(side) for side in (act.causes, act.effects) if side)
    parts = (act.verb.replace("_", " "), subject or listing(act.names), text_of(act))
    return " ".join(part for part in parts if part)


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
def _choice(reply: Choice) -> Iterator[Line]:
    readings = ["; ".join(map(_credited, option)) for option in reply.options]
    if len(readings) == 1:
        yield Line(f"Did you mean: {readings[0].removesuffix('?')}? (yes or no)", Tone.QUESTION)
        return
    disputed = any(said.source for option in reply.options for said in option)
    yield Line("Earlier studies disagree:" if disputed else "I can take that in more than one way:")
    yield from (Line(f"{index}. {each}") for index, each in enumerate(readings, 1))
    numbers = listing(map(str, range(1, len(readings) + 1)), "or")
    yield Line(f"Which {'holds' if disputed else 'do you mean'}: {numbers}?", Tone.QUESTION)
