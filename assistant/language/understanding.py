"""From a typed line to what it was meant to do.

The grammar reads it first. A plain sentence is carried out as it stands. For any other line the
learned model is asked too, and then:

- the grammar's reading is carried out if it accounts for every word that could matter, and the
  model does not take the line for something else;
- the model's own reading is carried out if it is sure and the act only asks something;
- otherwise the likeliest readings are offered, and nothing changes.
"""

import re
from dataclasses import replace
from math import inf

from assistant.language.encoder.transformer import adapter, encoder
from assistant.language.guessing.proposals import Guess, guesses, intents_of
from assistant.language.guessing.tagged_line import Situation, TaggedLine, read_line
from assistant.language.lexing.tokens import NAME_PRICE, Lattice, any_of
from assistant.language.lexing.words import keys
from assistant.language.meaning.left_unsaid import completed, is_by_date
from assistant.language.meaning.parsed_line import Parsed, parse
from assistant.language.names.by_meaning import Cues, Overlap
from assistant.language.names.lexicon import Lexicon
from assistant.language.names.long_lines import LONGEST_LINE
from assistant.language.names.short_forms import numbers_in
from assistant.language.parsing.grammar import grammar
from assistant.language.parsing.lattice import scan
from assistant.language.suggesting.plain_sentences import spell
from assistant.model.acts import ANALYSES, Act, Reading, Verb
from assistant.model.formula import Formula, Operation
from assistant.model.questions import Asking, Question

SURE = 0.8
"""The probability from which the model's word is taken. benchmarks/language.py shows the effect."""
_LIKELY = 0.6
"""Enough, where the grammar has come to the same acts."""
_CONCEIVABLE = 0.1
"""Below this, the model overrules the grammar even where every word fits a rule."""
_WORTH_OFFERING = 0.005
_MOST_OFFERED = 3
_BREAK = re.compile(r"(?i)\s*(?:[.;?!]|,? and|,)(?: then)?\s+")
_ASKING = ANALYSES | {
    *(Verb.HYPOTHESIS, Verb.EXPLORE, Verb.WHY, Verb.EFFECT, Verb.CAUSES_OF, Verb.EFFECTS_OF),
    *(Verb.OPTIMISE, Verb.EXPERIMENT, Verb.SHOW, Verb.QUERY, Verb.HELP),
}
"""These state nothing and leave the data as they are."""


def understand(
    text: str,
    lexicon: Lexicon,
    question: Question | None = None,
    recent: tuple[str, ...] = (),
    hypothesis: Act | None = None,
) -> Reading:
    """`recent` holds the names last spoken of, and `hypothesis` the question under study."""
    if len(text) > LONGEST_LINE:
        return Reading(too_long=True)
    situation = Situation(question, recent, hypothesis)
    lattice = scan(text, lexicon, grammar().vocabulary)
    parsed = parse(lattice, question, recent)
    if _is_plain(parsed, lattice):
        reading = _by_grammar(parsed, lexicon, situation)
    elif line := read_line(text, lattice, lexicon, situation):
        reading = _weighed(parsed, line)
    else:
        reading = _by_grammar(parsed, lexicon, situation) if parsed.is_whole else Reading()
    return completed(reading, lexicon)


def prepare(lexicon: Lexicon | None = None) -> None:
    """Loads what a free sentence needs. A chat calls it on a thread, so that none need wait."""
    grammar()
    encoder()
    adapter("sentences")
    if lexicon:
        lexicon.meanings.prepare()


def _is_plain(parsed: Parsed, lattice: Lattice) -> bool:
    """Whether the line says nothing but what the plain sentences of its acts say."""
    if not parsed.readings or not parsed.is_whole:
        return False
    plain = {word for act in parsed.readings[0] for word in keys(spell(act))}
    filled = {at for each in parsed.taken if each.values for at in range(each.start, each.end)}
    idle: tuple[str, ...] = ("FILLER", "POLITE", "WRAPPER", "JOIN", "STOP", "DOES")
    idle += () if parsed.unknown else ("PLAINLY",)
    return all(
        at in filled or word.key in plain or not word.key or any_of([lattice.pieces[at]], *idle)
        for at, word in enumerate(lattice.words)
    )


def _by_grammar(parsed: Parsed, lexicon: Lexicon, situation: Situation) -> Reading:
    if parsed.unknown and parsed.readings:
        return _with_names_by_meaning(parsed, lexicon, situation)
    return Reading(options=parsed.readings) if parsed.readings[1:] else Reading(*parsed.readings)


def _with_names_by_meaning(parsed: Parsed, lexicon: Lexicon, situation: Situation) -> Reading:
    """A hypothesis whose name stays unknown still stands: it cannot be checked."""
    acts = parsed.readings[0]
    found = {
        name: lexicon.meant(name, Cues(situation.focus, numbers_in(name)))
        for name in parsed.unknown
    }
    as_typed = acts if all(act.verb is Verb.HYPOTHESIS for act in acts) else ()
    best = {
        name: each[0].name
        for name, each in found.items()
        if each and each[0].probability > 1 - SURE
    }
    if len(best) < len(found):
        return Reading(as_typed, unknown=parsed.unknown)
    rivals = [
        (name, each)
        for name in found
        for each in found[name][1:]
        if each.probability > _CONCEIVABLE
    ]
    choices = [best, *(best | {name: each.name} for name, each in rivals)]
    options = [tuple(_renamed(act, choice) for act in acts) for choice in choices]
    options = [
        each for each in options if all(set(act.causes).isdisjoint(act.effects) for act in each)
    ]
    sure = all(
        each[0].probability >= SURE and each[0].overlap is Overlap.CLEAN for each in found.values()
    )
    if sure and len(options) == len(choices) and not parsed.readings[1:] and _only_asks(acts):
        return Reading(options[0], guessed=True)
    return Reading(as_typed, tuple(options[:_MOST_OFFERED]), parsed.unknown, guessed=not as_typed)


def _renamed(act: Act, new: dict[str, str]) -> Act:
    def each_of(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(new.get(name, name) for name in names))

    def inside(formula: Formula) -> Formula:
        if isinstance(formula, Operation):
            return replace(formula, operands=tuple(map(inside, formula.operands)))
        return new.get(formula, formula) if isinstance(formula, str) else formula

    formula = None if act.formula is None else inside(act.formula)
    return replace(
        act,
        causes=each_of(act.causes),
        effects=each_of(act.effects),
        names=each_of(act.names),
        formula=formula,
    )


def _weighed(parsed: Parsed, line: TaggedLine) -> Reading:
    intents, support = line.tagging.intents, _support(parsed, line)
    if parsed.is_whole and not parsed.unknown and support >= _support_needed(parsed, line):
        return _by_grammar(parsed, line.lexicon, line.situation)
    found = guesses(line)
    if agreed := _agreed(parsed, line, found, support):
        return Reading(agreed)
    if found and found[0].probability >= SURE and _only_asks(found[0].acts):
        return Reading(found[0].acts, guessed=True)
    if intents["none"] >= SURE:
        return Reading()
    if parsed.unknown and support >= SURE and (not found or found[0].probability < _CONCEIVABLE):
        return _by_grammar(parsed, line.lexicon, line.situation)
    found += [Guess(acts, support / 2) for acts in parsed.readings[:1] if not parsed.unknown]
    found += _in_parts(line) + _from_names_alone(line)
    ranked = sorted(found, key=lambda each: -each.probability)
    options = tuple({each.acts: None for each in ranked if each.probability > _WORTH_OFFERING})
    if options or intents["none"] > _CONCEIVABLE:
        return Reading(options=options[:_MOST_OFFERED], guessed=bool(options))
    return Reading(unknown=tuple(each.text for each in line.named if not line.candidates(each)))


def _support(parsed: Parsed, line: TaggedLine) -> float:
    """How probable the model finds it that the line asks what the grammar says."""
    acts = parsed.readings[0] if parsed.readings else ()
    labels = {label for act in acts for label in intents_of(act)}
    if labels & {"keep", "yes"} and line.situation.question:
        labels |= {"keep", "yes"}
    if Verb.CHOOSE in labels:  # the model never sees the options
        return float(parsed.is_whole)
    return sum(
        line.tagging.intents.get(each, 0) for each in labels | ({"multiple"} if acts[1:] else set())
    )


def _support_needed(parsed: Parsed, line: TaggedLine) -> float:
    """For a reading that takes every word. It may still have given one the wrong part."""
    acts = parsed.readings[0] if parsed.readings else ()
    if any(act.verb is Verb.FILTER and not act.names and not is_by_date(act) for act in acts):
        return inf
    if _only_asks(acts) and parsed.readings[1:]:
        return inf  # the model may settle a near tie between names
    return 0.5 if _only_asks(acts) and _has_unread_mentions(parsed, line) else _CONCEIVABLE


def _has_unread_mentions(parsed: Parsed, line: TaggedLine) -> bool:
    read = [line.lattice.span(each) for each in parsed.taken if each.values]
    return any(
        not any(each.start < end and start < each.end for start, end in read)
        for each in line.tagging.mentions
    )


def _agreed(
    parsed: Parsed, line: TaggedLine, found: list[Guess], support: float
) -> tuple[Act, ...]:
    """The grammar's reading, if the model bears out that the words passed over do not matter."""
    if len(parsed.readings) != 1 or parsed.unknown:
        return ()
    (acts,) = parsed.readings
    if any(each.price > NAME_PRICE and any_of([each], "NOT", "BUT") for each in parsed.passed):
        return ()
    if any(act.mentioned or act.values for act in acts) and not acts[1:]:
        return acts if found and found[0].acts == acts and found[0].probability >= _LIKELY else ()
    asked = line.situation.question.names if line.situation.question else ()
    spoken_of = {*asked, *(name for act in acts for name in act.mentioned)}
    lost = any(spoken_of.isdisjoint(piece.names) for piece in line.lattice.names)
    if acts[1:] and (
        line.tagging.intents["multiple"] < _LIKELY or _has_unread_mentions(parsed, line)
    ):
        return ()
    return acts if support >= SURE and not lost and not _only_asks(acts) else ()


def _only_asks(acts: tuple[Act, ...]) -> bool:
    return all(act.verb in _ASKING for act in acts)


def _in_parts(line: TaggedLine) -> list[Guess]:
    """The readings of a line that asks for two things."""
    share = line.tagging.intents["multiple"]
    inside = line.tagging.mentions
    breaks = [
        found
        for found in _BREAK.finditer(line.text.rstrip(".?! "))
        if not any(
            each.start <= found.start() < each.end or each.start == found.end() for each in inside
        )
    ]
    readings = []
    for found in breaks[:2] if share > _CONCEIVABLE else ():
        texts = line.text[: found.start()], line.text[found.end() :]
        halves = (
            read_line(
                text, scan(text, line.lexicon, grammar().vocabulary), line.lexicon, line.situation
            )
            for text in texts
        )
        best = [guess for half in halves if half for guess in guesses(half)[:1]]
        if len(best) == 2:
            readings.append(
                Guess(
                    best[0].acts + best[1].acts, share * best[0].probability * best[1].probability
                )
            )
    return readings


def _from_names_alone(line: TaggedLine) -> list[Guess]:
    """The nearest readings of a line that is nothing but names."""
    names = tuple({each.names[0]: None for each in line.lattice.names})
    pieces = line.lattice.pieces
    if not names or not all(
        each.names or any_of([each], "JOIN", "STOP", "PAUSE", "FILLER") for each in pieces
    ):
        return []
    question = line.situation.question
    if question and question.kind is Asking.FIXED:
        return [Guess((Act(Verb.SET, names=names),), 1)]
    if len(names) == 2:
        acts = [Act(Verb.HYPOTHESIS, (a,), (b,)) for a, b in (names, names[::-1])]
    else:
        acts = [Act(verb, names=names) for verb in (Verb.SHOW, Verb.CAUSES_OF, Verb.EFFECTS_OF)]
    return [Guess((act,), 0.5 / rank) for rank, act in enumerate(acts, 1)]
