"""Lines that are no single request: two of them, or nothing but names."""

import re

from assistant.language.guessing.proposals import Guess, guesses
from assistant.language.guessing.tagged_line import TaggedLine, read_line
from assistant.language.lexing.tokens import any_of
from assistant.language.parsing.grammar import grammar
from assistant.language.parsing.lattice import scan
from assistant.model.acts import Act, Verb
from assistant.model.questions import Asking

_BREAK = re.compile(r"(?i)\s*(?:[.;?!]|,? and|,)(?: then)?\s+")
_WORTH_SPLITTING = 0.2


def in_two_parts(line: TaggedLine) -> list[Guess]:
    """Cut at the first break that is not inside a name or a list of them."""
    share, text = line.tagging.intents["multiple"], line.text.rstrip(".?! ")
    inside = {at for each in line.tagging.mentions for at in range(each.start - 1, each.end)}
    cut = next((each for each in _BREAK.finditer(text) if each.end() - 1 not in inside), None)
    if share < _WORTH_SPLITTING or cut is None:
        return []
    best: list[Guess] = []
    for part in (line.text[: cut.start()], line.text[cut.end() :]):
        half = read_line(
            part, scan(part, line.lexicon, grammar().vocabulary), line.lexicon, line.situation
        )
        best += guesses(half)[:1] if half else []
    if len(best) < 2:
        return []
    return [Guess(best[0].acts + best[1].acts, share * best[0].probability * best[1].probability)]


def from_names_alone(line: TaggedLine) -> list[tuple[Act, ...]]:
    """The nearest readings of a line that is nothing but names."""
    names = tuple({each.names[0]: None for each in line.lattice.names})
    pieces = line.lattice.pieces
    if not names or not all(
        each.names or any_of([each], "PAUSE", "STOP", "FILLER") for each in pieces
    ):
        return []
    question = line.situation.question
    if question and question.kind is Asking.FIXED:
        return [(Act(Verb.SET, names=names),)]
    if len(names) == 2:
        acts = [Act(Verb.HYPOTHESIS, (a,), (b,)) for a, b in (names, names[::-1])]
    else:
        acts = [Act(verb, names=names) for verb in (Verb.SHOW, Verb.CAUSES_OF, Verb.EFFECTS_OF)]
    return [(act,) for act in acts]
