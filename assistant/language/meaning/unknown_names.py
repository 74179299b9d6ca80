"""A sentence of the grammar with a name that no label has: what might it mean?"""

from dataclasses import replace
from math import inf

from assistant.language.meaning.parsed_line import Parsed
from assistant.language.names.by_meaning import Candidate, Cues, Overlap
from assistant.language.names.lexicon import Lexicon
from assistant.language.names.short_forms import numbers_in
from assistant.model.acts import Act, Reading, Verb
from assistant.model.formula import Formula, Operation

_MATCHES_SOMETHING, _A_RIVAL = 0.9, 0.1


def with_names_by_meaning(
    parsed: Parsed, lexicon: Lexicon, focus: tuple[str, ...], sure: float
) -> Reading:
    """`sure` is the probability from which a match may be acted on.

    A hypothesis whose name stays unknown still stands: its verdict is that it cannot be checked.
    """
    sure = inf if parsed.quotes_the_unknown else sure
    found = {name: lexicon.meant(name, Cues(focus, numbers_in(name))) for name in parsed.unknown}
    found = {name: _worth_offering(each) for name, each in found.items()}
    best = {name: each[0].name for name, each in found.items() if each}
    settled = {
        name: each[0].name
        for name, each in found.items()
        if each and each[0].probability >= sure and each[0].overlap is Overlap.CLEAN
    }
    unknown = tuple(name for name in found if name not in settled)
    partly = _renamed(parsed.readings[0], settled) or parsed.readings[0]
    as_typed = partly if partly[0].verb is Verb.HYPOTHESIS and not partly[1:] else ()
    if len(best) < len(found):
        return Reading(as_typed, unknown=unknown, guessed=bool(as_typed and settled))
    rivals = (best | {name: each.name} for name in found for each in found[name][1:])
    options = [_renamed(parsed.readings[0], each) for each in (best, *rivals)]
    options += [_renamed(acts, best) for acts in parsed.readings[1:]]
    if not unknown and options[0] and not parsed.readings[1:]:
        return Reading(options[0], guessed=True)
    if not unknown and options[0]:
        as_typed = ()
    return Reading(
        as_typed, tuple(filter(None, options))[:3], unknown or parsed.unknown, guessed=not as_typed
    )


def _worth_offering(found: list[Candidate]) -> list[Candidate]:
    if sum(each.probability for each in found) < _MATCHES_SOMETHING:
        return []
    return [each for each in found if each.probability > _A_RIVAL]


def _renamed(acts: tuple[Act, ...], new: dict[str, str]) -> tuple[Act, ...]:
    """Empty if something would then be its own cause."""

    def each_of(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(new.get(name, name) for name in names))

    def inside(formula: Formula) -> Formula:
        if isinstance(formula, Operation):
            return replace(formula, operands=tuple(map(inside, formula.operands)))
        return new.get(formula, formula) if isinstance(formula, str) else formula

    renamed = tuple(
        replace(
            act,
            causes=each_of(act.causes),
            effects=each_of(act.effects),
            names=each_of(act.names),
            formula=None if act.formula is None else inside(act.formula),
        )
        for act in acts
    )
    return renamed if all(set(act.causes).isdisjoint(act.effects) for act in renamed) else ()
