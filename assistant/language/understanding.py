"""From a typed line to what it was meant to do.

The grammar reads it first. A plain sentence is carried out as it stands. For any other line the
learned model is asked too, and then:

- the grammar's reading is carried out if it accounts for every word that could matter, and the
  model does not take the line for something else;
- the model's own reading is carried out if it is sure and the act only asks something;
- otherwise the likeliest readings are offered, and nothing changes.
"""

from dataclasses import replace
from math import inf

from assistant.language.encoder.transformer import adapter, encoder
from assistant.language.guessing.odd_lines import from_names_alone, in_two_parts
from assistant.language.guessing.proposals import Guess, guesses, intents_of
from assistant.language.guessing.tagged_line import UNACCOUNTED, Situation, TaggedLine, read_line
from assistant.language.guessing.tagger import Slot
from assistant.language.lexing.tokens import NAME_PRICE, Lattice, any_of
from assistant.language.lexing.words import keys
from assistant.language.meaning.left_unsaid import completed, is_by_date
from assistant.language.meaning.parsed_line import Parsed, parse
from assistant.language.meaning.unknown_names import with_names_by_meaning
from assistant.language.names.lexicon import Lexicon
from assistant.language.names.long_lines import LONGEST_LINE
from assistant.language.parsing.grammar import grammar
from assistant.language.parsing.lattice import scan
from assistant.language.suggesting.plain_sentences import spell
from assistant.model.acts import ANALYSES, Act, Reading, Verb
from assistant.model.questions import Question

SURE = 0.8
"""The probability from which the model's word is taken."""
_LIKELY = 0.6
"""Enough, where the grammar has come to the same acts."""
_CONCEIVABLE = 0.1
"""Below this, the model overrules the grammar even where every word fits a rule."""
_WORTH_OFFERING = 0.005
_MOST_OFFERED = 3
_MANNERS = frozenset(
    {"GIVEN", "SEPARATELY", "LOG_SCALES", "TIME_UNIT", "ONE", "COMMA", "BY_ITSELF"}
)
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
    return completed(_with_doubt_of_pronouns(reading, lattice, hypothesis), lexicon)


def prepare(lexicon: Lexicon | None = None) -> None:
    """Loads what a free sentence needs. A chat calls it on a thread, so that none need wait."""
    grammar()
    encoder()
    adapter("sentences")
    if lexicon:
        lexicon.prepare()


def _is_plain(parsed: Parsed, lattice: Lattice) -> bool:
    """Whether the line says nothing but what the plain sentences of its acts say."""
    if not parsed.readings or not parsed.is_whole:
        return False
    plain = {word for act in parsed.readings[0] for word in keys(spell(act))}
    filled = {at for each in parsed.taken if each.values for at in range(each.start, each.end)}
    idle: tuple[str, ...] = ("FILLER", "POLITE", "WRAPPER", "JOIN", "STOP", "DOES")
    if any(act.measure for act in parsed.readings[0]) and not lattice.of_kind("EXPRESS"):
        return False  # anything can follow "in"
    if not parsed.unknown or parsed.quotes_the_unknown or parsed.readings[0][1:]:
        idle += ("PLAINLY",)
    if parsed.unknown and not any(
        act.verb in (Verb.HYPOTHESIS, Verb.DEFINE) for act in parsed.readings[0]
    ):
        return False  # "exclude mouse M8" names a row
    manner = [each for each in parsed.taken if not _MANNERS.isdisjoint(each.kinds)]
    if (
        parsed.readings[0][0].verb is not Verb.HYPOTHESIS
    ):  # "does it depend on age?" may be about an effect
        manner += [each for each in parsed.taken if "NAME" in each.kinds]
    filled.update(at for each in manner for at in range(each.start, each.end))
    return all(
        at in filled or word.key in plain or not word.key or any_of([lattice.pieces[at]], *idle)
        for at, word in enumerate(lattice.words)
    )


def _by_grammar(parsed: Parsed, lexicon: Lexicon, situation: Situation) -> Reading:
    if parsed.unknown and parsed.readings:
        sure = SURE if _only_asks(parsed.readings[0][:1]) and not parsed.readings[0][1:] else inf
        return with_names_by_meaning(parsed, lexicon, situation.focus, sure)
    if parsed.readings[1:]:
        return Reading(options=parsed.readings)
    return Reading(next(iter(parsed.readings), ()))


def _weighed(parsed: Parsed, line: TaggedLine) -> Reading:
    intents, support = line.tagging.intents, _support(parsed, line)
    if parsed.is_whole and not parsed.unknown and support >= _support_needed(parsed, line):
        return _by_grammar(parsed, line.lexicon, line.situation)
    if alone := from_names_alone(line):
        return Reading(options=tuple(alone), guessed=True)
    found = guesses(line)
    if agreed := _agreed(parsed, line, found, support):
        return Reading(agreed)
    if found and found[0].probability >= SURE and _only_asks(found[0].acts):
        return Reading(found[0].acts, guessed=True)
    if intents["none"] >= SURE:
        return Reading()
    if parsed.unknown and support >= _LIKELY and (not found or found[0].probability < UNACCOUNTED):
        return _by_grammar(parsed, line.lexicon, line.situation)
    found += [Guess(acts, support / 2) for acts in parsed.readings[:1] if not parsed.unknown]
    found += in_two_parts(line)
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
        if any("NOT" in each.kinds for each in parsed.taken):  # "no, don't delete it"
            labels |= {"no", "none"}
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
    if _has_unread_mentions(parsed, line, Slot.VALUE):
        return inf
    is_loose = _has_unread_mentions(parsed, line, *Slot)
    if is_loose and _aggregates(acts):
        return inf
    is_loose = is_loose and _only_asks(acts)
    return _LIKELY if is_loose or any(act.measure for act in acts) else _CONCEIVABLE


def _has_unread_mentions(parsed: Parsed, line: TaggedLine, *slots: Slot) -> bool:
    read = [line.lattice.span(each) for each in parsed.taken if each.values]
    return any(
        not any(each.start < end and start < each.end for start, end in read)
        for each in line.mentions(*slots)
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
    if _aggregates(acts) and _has_unread_mentions(parsed, line, *Slot):
        return ()
    if any(act.mentioned or act.values for act in acts) and not acts[1:]:
        needed = _LIKELY if _only_asks(acts) else SURE
        return acts if found and found[0].acts == acts and found[0].probability >= needed else ()
    asked = line.situation.question.names if line.situation.question else ()
    spoken_of = {*asked, *(name for act in acts for name in act.mentioned)}
    lost = any(spoken_of.isdisjoint(piece.names) for piece in line.lattice.names)
    if acts[1:] and (
        line.tagging.intents["multiple"] < _LIKELY or _has_unread_mentions(parsed, line, *Slot)
    ):
        return ()
    return acts if support >= SURE and not lost and not _only_asks(acts) else ()


def _aggregates(acts: tuple[Act, ...]) -> bool:
    """With a second name, "the mean of" may ask for a new attribute instead."""
    return any(act.verb is Verb.AGGREGATE for act in acts)


def _only_asks(acts: tuple[Act, ...]) -> bool:
    return all(act.verb in _ASKING for act in acts)


def _with_doubt_of_pronouns(reading: Reading, lattice: Lattice, hypothesis: Act | None) -> Reading:
    """ "Both were randomised" must not make the outcome so, unasked."""
    outcomes = set(hypothesis.effects if hypothesis and not lattice.names else ())
    if not any(
        act.verb in (Verb.SET, Verb.RANDOMISED) and outcomes & set(act.names)
        for act in reading.acts
    ):
        return reading
    assert hypothesis
    without = tuple(replace(act, names=hypothesis.causes) for act in reading.acts[:1])
    return Reading(options=(without, reading.acts), guessed=True)
