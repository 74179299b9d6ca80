"""Finds the stretches of a line that name something in the knowledge base."""

from collections import defaultdict
from collections.abc import Iterator

from assistant.language.lexicon import Lexicon, Match
from assistant.language.tokens import NAME_KINDS, Token
from assistant.language.vocabulary import Vocabulary
from assistant.language.words import Word, as_typed, fold

_QUALIFIERS = ([], ["of"], ["of", "the"], ["in"], ["at"], ["in", "the"], ["of", "a"], ["during"])


def name_tokens(
    line: str, words: list[Word], lexicon: Lexicon, vocabulary: Vocabulary
) -> list[Token]:
    keys = [word.key if word.quoted is None else "\0" for word in words]
    fixed = [bool(vocabulary.kinds(word.text)) for word in words]
    loose = lexicon.resembled(keys, fixed)
    loose = [each for each in loose if not _dangles(each, words, vocabulary)]
    exact = [match for start in range(len(keys)) for match in lexicon.spelt_out(keys, start)]
    found: dict[tuple[int, int], Token] = {}
    for match in loose + exact:
        token = _token(match, line, words, fixed, lexicon)
        found[match.start, match.end] = min(
            token, found.get((match.start, match.end), token), key=lambda each: each.cost
        )
    tokens = [token for token in found.values() if not _is_a_list(token, line, words, lexicon)]
    tokens += _quoted(words, lexicon)
    tokens += _narrowed(tokens, words, lexicon)
    tokens += _glossed(tokens, words, vocabulary)
    return [_with_kinds(token, lexicon) for token in tokens]


def _token(
    match: Match, line: str, words: list[Word], fixed: list[bool], lexicon: Lexicon
) -> Token:
    typed = as_typed(line, words, match.start, match.end)
    names = (typed,) if typed in lexicon.entities else match.names
    everyday = all(fixed[match.start : match.end])
    cost = 4 * (1 - match.likeness)
    if not match.whole:
        cost += 1.2 if everyday else 0.3
    if not lexicon.standing(names[0]):
        cost += 0.7 if everyday or typed != names[0] else 0.2
    return Token(match.start, match.end, NAME_KINDS, cost, names)


def _dangles(match: Match, words: list[Word], vocabulary: Vocabulary) -> bool:
    """Part of a name neither starts nor ends with "and" or "is"."""
    ends = (words[match.start], words[match.end - 1])
    return any(not {"DOES", "IS", "JOIN", "NOT"}.isdisjoint(vocabulary.kinds(w.text)) for w in ends)


def _is_a_list(token: Token, line: str, words: list[Word], lexicon: Lexicon) -> bool:
    """Where salt and pepper are attributes too, "salt and pepper" needs its quotes."""
    parts = as_typed(line, words, token.start, token.end).replace(" and ", ", ").split(", ")
    return len(parts) > 1 and all(map(lexicon.standing, parts))


def _quoted(words: list[Word], lexicon: Lexicon) -> Iterator[Token]:
    quoted = [(at, word.quoted) for at, word in enumerate(words) if word.quoted is not None]
    for count, (at, text) in enumerate(quoted):
        names = lexicon.lookup(text) if count < 10 or text in lexicon.entities else ()
        yield Token(at, at + 1, NAME_KINDS, 0 if names else 1, names or (text,), bool(names))


def _narrowed(tokens: list[Token], words: list[Word], lexicon: Lexicon) -> list[Token]:
    """One name that qualifies another: "the film's budget", "temperature in step 1"."""
    starting = defaultdict(list)
    for token in tokens:
        if token.known:
            starting[token.start].append(token)
    narrowed = []
    for first in (token for token in tokens if token.known):
        for between in _QUALIFIERS:
            resume = first.end + len(between)
            if resume in starting and [word.text for word in words[first.end : resume]] == between:
                for second in starting[resume]:
                    names = [lexicon.narrowed(a, b) for a in first.values for b in second.values]
                    if found := tuple(dict.fromkeys(filter(None, names))):
                        cost = first.cost + second.cost + 0.1
                        narrowed.append(Token(first.start, second.end, NAME_KINDS, cost, found))
    return narrowed


def _glossed(tokens: list[Token], words: list[Word], vocabulary: Vocabulary) -> list[Token]:
    """A name in brackets speaks for the words before it: "ozone (Ozono)"."""
    glossed = []
    for token in tokens:
        edges = words[token.start - 1 : token.end + 1] if token.start else []
        inside = [word.bracketed for word in edges]
        if inside[:2] != [False, True] or any(inside[token.end - token.start + 1 :]):
            continue
        for start in range(token.start - 1, max(token.start - 7, -1), -1):
            if _is_syntax(words[start], vocabulary):
                break
            glossed.append(token._replace(start=start, cost=token.cost - 0.05))
    return glossed


def _is_syntax(word: Word, vocabulary: Vocabulary) -> bool:
    return not {"DOES", "IS", "JOIN", "AFFECTS", "STOP"}.isdisjoint(vocabulary.kinds(word.text))


def _with_kinds(token: Token, lexicon: Lexicon) -> Token:
    survey, name = lexicon.survey, token.values[0]
    if survey is None or not token.known:
        return token
    kinds = token.kinds + ("STEP",) * (name in survey.steps)
    return token._replace(kinds=kinds + ("UNIT_NAME",) * (fold(name) == fold(survey.unit.name)))
