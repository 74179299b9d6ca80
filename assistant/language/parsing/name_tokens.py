"""Finds the stretches of a line that name something in the knowledge base."""

from collections import defaultdict
from collections.abc import Iterator

from assistant.language.lexing.grammar_phrases import Vocabulary
from assistant.language.lexing.tokens import NAME_KINDS, SHADOWED, Token
from assistant.language.lexing.words import Word, as_typed, fold
from assistant.language.names.lexicon import Lexicon, Match, Standing

_SYNTAX = frozenset({"DOES", "IS", "JOIN", "NOT", "STOP"})
_SMALL = _SYNTAX | {"FILLER", "PADDING", "PRONOUN", "BETWEEN", "ON"}
_MOST_LOOKUPS = 40
_MOST_COMBINED = 60
_LONGEST_GLOSSED = 6


def name_tokens(
    line: str, words: list[Word], lexicon: Lexicon, vocabulary: Vocabulary
) -> list[Token]:
    kinds = [("NUMBER",) if word.number else vocabulary.kinds(word.text) for word in words]
    keys = [word.key if word.quoted is None else '"' for word in words]
    tokens = []
    for match in lexicon.matches(keys, [bool(each) for each in kinds]):
        typed = as_typed(line, words, match.start, match.end)
        if not _is_an_accident(match, kinds, lexicon) and not _is_a_list(typed, lexicon):
            tokens.append(_token(match, typed, _shadow(match, typed, kinds), lexicon))
    known = [token for token in tokens if token.cost < 1.2][:_MOST_COMBINED]
    tokens += _quoted(words, lexicon)
    tokens += _narrowed(known, words, lexicon, vocabulary)
    tokens += _glossed(known, words, kinds)
    return [_with_kinds(token, lexicon) for token in tokens]


def _is_an_accident(match: Match, kinds: list[tuple[str, ...]], lexicon: Lexicon) -> bool:
    """Long labels hold many a word of the language. "runs" does not name "ability Run Away"."""
    own = kinds[match.start : match.end]
    if match.score.share == 1:
        return False
    telling = match.score.share >= 0.5 and lexicon.standing(match.names[0]) is Standing.USEFUL
    command = any("USE" in each or "DROP" in each for each in own)
    return bool(_SYNTAX & {*own[0], *own[-1]}) or (all(own) and (command or not telling))


def _is_a_list(typed: str, lexicon: Lexicon) -> bool:
    """Where salt and pepper are attributes too, "salt and pepper" needs its quotes."""
    parts = typed.replace(" and ", ", ").split(", ")
    return len(parts) > 1 and all(map(lexicon.standing, parts))


def _shadow(match: Match, typed: str, kinds: list[tuple[str, ...]]) -> float:
    """How strongly the words suggest a phrase of the language instead of a name."""
    own = kinds[match.start : match.end]
    if not all(own) or (typed.isupper() and typed != "I"):
        return 0
    small = all(_SMALL.intersection(each) for each in own)
    last = match.end == len(kinds) or {"JOIN", "STOP"}.intersection(kinds[match.end])
    beside = kinds[match.start - 1 : match.start] or kinds[match.end : match.end + 1]
    listed = "PRONOUN" not in own[0] and any("JOIN" in each for each in beside)
    return SHADOWED if small and not (last and (typed == "a" or listed)) else 0.05


def _token(match: Match, typed: str, shadow: float, lexicon: Lexicon) -> Token:
    names = (exact,) if (exact := lexicon.spelt(typed)) else match.names
    cost = shadow
    if typed != names[0]:
        cost += 4 * (1 - match.score.likeness) + (match.score.share < 1) * (1.2 if shadow else 0.3)
    if shadow and lexicon.standing(names[0]) is not Standing.USEFUL:
        cost += 0.7
    elif not lexicon.standing(names[0]):
        cost += 0.2 if typed == names[0] else 0.7
    return Token(match.start, match.end, NAME_KINDS, cost, names)


def _quoted(words: list[Word], lexicon: Lexicon) -> Iterator[Token]:
    quoted = [(at, word.quoted) for at, word in enumerate(words) if word.quoted is not None]
    searches = 0
    for at, text in quoted:
        searches += not lexicon.spelt(text)
        names = lexicon.lookup(text) if searches <= _MOST_LOOKUPS or lexicon.spelt(text) else ()
        yield Token(at, at + 1, NAME_KINDS, 0 if names else 1, names or (text,), bool(names))


def _narrowed(
    tokens: list[Token], words: list[Word], lexicon: Lexicon, vocabulary: Vocabulary
) -> Iterator[Token]:
    """One name that qualifies another: "the film's budget", "temperature in step 1"."""
    starting = defaultdict(list)
    for token in tokens:
        starting[token.start].append(token)
    texts = [word.text for word in words]
    for first in tokens:
        gaps = [end for end, kinds in vocabulary.find(texts, first.end) if "QUALIFIED_BY" in kinds]
        for second in (token for start in (first.end, *gaps) for token in starting[start]):
            names = (lexicon.narrowed(a, b) for a in first.values for b in second.values)
            if found := tuple(dict.fromkeys(filter(None, names))):
                cost = first.cost + second.cost + (-0.1 if words[second.start].bracketed else 0.1)
                yield Token(first.start, second.end, NAME_KINDS, cost, found)


def _glossed(
    tokens: list[Token], words: list[Word], kinds: list[tuple[str, ...]]
) -> Iterator[Token]:
    """A name in brackets speaks for the words before it: "ozone (Ozono)"."""
    inside = [*(word.bracketed for word in words), False]
    for token in tokens:
        if not inside[token.start] or inside[token.start - 1] or inside[token.end]:
            continue
        for start in range(token.start - 1, max(token.start - _LONGEST_GLOSSED, 0) - 1, -1):
            if _SYNTAX.intersection(kinds[start]) or "PLAINLY" in kinds[start]:
                break
            yield token._replace(start=start, cost=token.cost - 0.05)


def _with_kinds(token: Token, lexicon: Lexicon) -> Token:
    survey, name = lexicon.survey, token.values[0]
    if survey is None or not token.known:
        return token
    kinds = token.kinds + ("STEP",) * (name in survey.steps)
    return token._replace(kinds=kinds + ("UNIT_NAME",) * (fold(name) == fold(survey.unit.name)))
