"""From a typed line to what it was meant to do.

The grammar reads it first. A plain sentence is carried out as it stands. For any other line the
learned model is asked too, and then:

- the grammar's reading is carried out if it accounts for every word that could matter, and the
  model does not take the line for something else;
- the model's own reading is carried out if it is sure and the act only asks something;
- otherwise the likeliest readings are offered, and nothing changes.
"""

from dataclasses import replace

from assistant.language.encoder.word_pieces import Span
from assistant.language.guessing.line import Line, Situation
from assistant.language.guessing.proposals import Guess, guesses, intents_of
from assistant.language.guessing.tagger import Hint, Slot, adapter, tag
from assistant.language.lexing.tokens import NAME_PRICE, Lattice, Piece, any_of
from assistant.language.lexing.words import keys
from assistant.language.meaning.parsed_line import Parsed, parse
from assistant.language.names.lexicon import Lexicon
from assistant.language.names.long_lines import LONGEST_LINE
from assistant.language.parsing.grammar import grammar
from assistant.language.parsing.lattice import scan
from assistant.language.suggesting.plain_sentences import spell
from assistant.model.acts import ANALYSES, Act, Reading, Verb
from assistant.model.formula import Formula, Operation
from assistant.model.questions import Asking, Question

SURE = 0.8
"""The probability from which the model's word is taken. benchmarks/language.py shows the effect."""
_CONCEIVABLE = 0.05
"""Below this, the model overrules the grammar even where every word fits a rule."""
_WORTH_OFFERING = 0.01
_MOST_OFFERED = 3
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
    elif tagging := tag(text, _hints(lattice), question.kind if question else None):
        reading = _weighed(parsed, Line(text, tagging, lattice, lexicon, situation))
    else:
        reading = _by_grammar(parsed, lexicon, situation) if parsed.is_whole else Reading()
    return _with_all_else(reading, lexicon)


def prepare(lexicon: Lexicon | None = None) -> None:
    """Loads what a free sentence needs. A chat calls it on a thread, so that none need wait."""
    grammar()
    adapter()
    if lexicon:
        lexicon.meanings.prepare()


def _is_plain(parsed: Parsed, lattice: Lattice) -> bool:
    """Whether the line says nothing but what the plain sentences of its acts say."""
    if not parsed.readings or not parsed.is_whole:
        return False
    plain = {word for act in parsed.readings[0] for word in keys(spell(act))}
    filled = {at for each in parsed.taken if each.values for at in range(each.start, each.end)}
    idle = ("FILLER", "POLITE", "WRAPPER", "JOIN", "STOP", "PLAINLY", "DOES")
    return all(
        at in filled or word.key in plain or not word.key or any_of([lattice.pieces[at]], *idle)
        for at, word in enumerate(lattice.words)
    )


def _hints(lattice: Lattice) -> dict[Span, Hint]:
    def span(start: int, end: int) -> Span:
        return lattice.words[start].start, lattice.words[end - 1].end

    levels = (token for row in lattice.tokens for token in row if "LEVEL" in token.kinds)
    names = (piece for piece in lattice.pieces if piece.names and piece.price >= NAME_PRICE)
    return {span(each.start, each.end): Hint.NAME for each in names} | {
        span(each.start, each.end): Hint.LEVEL for each in levels
    }


def _by_grammar(parsed: Parsed, lexicon: Lexicon, situation: Situation) -> Reading:
    if parsed.unknown and parsed.readings:
        return _with_names_by_meaning(parsed, lexicon, situation)
    return Reading(options=parsed.readings) if parsed.readings[1:] else Reading(*parsed.readings)


def _with_names_by_meaning(parsed: Parsed, lexicon: Lexicon, situation: Situation) -> Reading:
    """A hypothesis whose name stays unknown still stands: it cannot be checked."""
    acts = parsed.readings[0]
    found = {name: lexicon.meant(name, situation.focus) for name in parsed.unknown}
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
    sure = all(each[0].probability >= SURE and not each[0].differs for each in found.values())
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


def _weighed(parsed: Parsed, line: Line) -> Reading:
    intents = line.tagging.intents
    support = _support(parsed, intents)
    if _is_trusted(parsed, line, support):
        return _by_grammar(parsed, line.lexicon, line.situation)
    found = guesses(line)
    if found and found[0].probability >= SURE and _only_asks(found[0].acts):
        return Reading(found[0].acts, guessed=True)
    if intents["none"] >= SURE:
        return Reading()
    found += [Guess(acts, support * 0.6) for acts in parsed.readings[:1] if not parsed.unknown]
    found += _from_names_alone(line)
    ranked = sorted(found, key=lambda each: -each.probability)
    options = tuple({each.acts: None for each in ranked if each.probability > _WORTH_OFFERING})
    unknown = [each.text for each in line.named if not line.candidates(each)]
    if options or intents["none"] > _CONCEIVABLE:
        return Reading(options=options[:_MOST_OFFERED], guessed=bool(options))
    return Reading(unknown=parsed.unknown or tuple(unknown))


def _support(parsed: Parsed, intents: dict[str, float]) -> float:
    """How probable the model finds it that the line asks what the grammar says."""
    acts = parsed.readings[0] if parsed.readings else ()
    labels = {label for act in acts for label in intents_of(act)} | (
        {"multiple"} if acts[1:] else set()
    )
    return sum(intents.get(label, 0) for label in labels)


def _is_trusted(parsed: Parsed, line: Line, support: float) -> bool:
    if not parsed.readings:
        return False
    acts = parsed.readings[0]
    read = [
        range(line.lattice.words[each.start].start, line.lattice.words[each.end - 1].end)
        for each in parsed.taken
        if each.values
    ]
    question = line.situation.question
    implied = {
        *(name for act in acts for name in act.mentioned),
        *(question.names if question else ()),
    }
    unread = [
        mention
        for mention in line.tagging.mentions
        if not any(mention.start < span.stop and span.start < mention.end for span in read)
    ]
    if parsed.is_whole:
        return support >= (0.5 if _only_asks(acts) or unread or parsed.unknown else _CONCEIVABLE)
    lost = [
        each
        for each in parsed.passed + parsed.remarks
        if _could_matter(each, implied, line.lattice)
    ]
    negated = any_of(
        [each for each in parsed.passed if each.price > NAME_PRICE], "NOT", "CANNOT", "BUT"
    )
    if _only_asks(acts) and any(act.mentioned for act in acts):
        return False
    unread = [each for each in unread if each.slot is not Slot.NAME or line.candidates(each)]
    return support >= SURE and not (
        lost or negated or (unread and any(act.mentioned for act in acts))
    )


def _could_matter(piece: Piece, implied: set[str], lattice: Lattice) -> bool:
    is_a_name = bool(piece.names) and piece.price >= NAME_PRICE
    return is_a_name and implied.isdisjoint(piece.names)


def _only_asks(acts: tuple[Act, ...]) -> bool:
    return all(act.verb in _ASKING for act in acts)


def _from_names_alone(line: Line) -> list[Guess]:
    """The nearest readings of a line that is nothing but names."""
    pieces = line.lattice.between(0, len(line.lattice.words))
    names = tuple(
        {each.names[0]: None for each in pieces if each.names and each.price >= NAME_PRICE}
    )
    if not names or not all(
        each.names or each.price <= 1 or any_of([each], "STOP") for each in pieces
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


def _with_all_else(reading: Reading, lexicon: Lexicon) -> Reading:
    """Fills in the other side of "age precedes everything else" and "nothing can cause age"."""
    useful = lexicon.survey.useful if lexicon.survey else ()

    def filled(act: Act) -> Act:
        if act.verb not in (Verb.ORDER, Verb.FORBID) or bool(act.causes) == bool(act.effects):
            return act
        named = (lexicon.entities[name] for name in act.mentioned if name in lexicon.entities)
        own = {each for entity in named for each in entity.attributes}
        others = tuple(name for name in useful if name not in own)
        return replace(act, causes=act.causes or others, effects=act.effects or others)

    options = tuple(tuple(map(filled, acts)) for acts in reading.options)
    return replace(reading, acts=tuple(map(filled, reading.acts)), options=options)
