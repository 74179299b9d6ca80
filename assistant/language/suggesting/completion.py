"""Whole lines that continue what has been typed."""

from itertools import islice

from assistant.language.lexing.words import fold
from assistant.language.names.lexicon import Lexicon
from assistant.language.names.long_lines import LONGEST_LINE
from assistant.language.parsing.grammar import grammar
from assistant.language.suggesting.plain_sentences import spell, typeable
from assistant.model.acts import Act, Verb
from assistant.model.questions import Asking, Question

_MOST = 8
_ANSWERS = {
    Asking.CONFIRM: ("yes", "no", "all fine except ", "exclude "),
    Asking.FIXED: ("yes", "no", "we set "),
    Asking.PLACE: ("explaining", "consequence", "drop it"),
    Asking.JUDGE: ("keep", "reverse", "remove", "why?", "how sure are you?"),
    Asking.CLARIFY: ("yes", "no"),
}
_WHOLE = (Verb.UNSURE, Verb.DEFAULTS, Verb.ASK_LESS, Verb.EXPLORE, Verb.EXPERIMENT)
_OPENINGS = (
    "Does ", "Do attributes of ", "what causes ", "what does ", "what happens to ",
    "how big is the effect of ", "how do I get ", "why is there no link between ", "show ",
    "show the graph", "show the verdict", "show the attributes", "show the query for ",
    "exclude ", "include ", "we randomised ", "one row per ", "treat ", "cut ", "rename ",
    "export to ", "read ", "only use ", "we set ", "adjust for ", "define ",
    "use the log of ", "express ", "does the effect differ by ", "how much goes through ",
    "show the curve", "is it robust?", "write the methods", "what did you adjust for?",
    "rows with the same ", "cases were selected on ", "why these rows?",
    "undo", "redo", "help", "quit",
)  # fmt: skip
_AFTER_A_NAME = ("comes before ", "can't cause ", "must cause ")
_LONGEST_NAME = 8


def complete(text: str, lexicon: Lexicon, question: Question | None) -> tuple[str, ...]:
    """The likeliest first. Each starts with `text` exactly as it was typed."""
    if not text.strip() or len(text) > LONGEST_LINE:
        return ()
    answers = _ANSWERS.get(question.kind, ()) if question else ()
    lines = _continued(text, 0, [*answers, *(spell(Act(verb)) for verb in _WHOLE), *_OPENINGS])
    starts = [0, *(at + 1 for at, letter in enumerate(text) if letter == " ")][-_LONGEST_NAME:]
    names = lexicon.with_data
    for start in starts:
        if _follows_a_name(text[:start], names):
            asking = fold(text).startswith(("does ", "do "))
            lines += _continued(text, start, ["cause "] if asking else list(_AFTER_A_NAME))
        elif _awaits_a_name(text[:start]):
            typed = fold(text[start:]).lstrip('"')
            near = islice((name for name in names if fold(name).startswith(typed)), _MOST)
            quoted = text[start:].startswith('"')
            lines += _continued(text, start, [typeable(name) if quoted else name for name in near])
    return tuple(dict.fromkeys(lines))[:_MOST]


def _continued(text: str, start: int, endings: list[str]) -> list[str]:
    typed = fold(text[start:])
    return [
        text + ending[len(text) - start :]
        for ending in endings
        if fold(ending[: len(text) - start]) == typed and len(ending) > len(text) - start
    ]


def _follows_a_name(before: str, names: list[str]) -> bool:
    opening = fold(before).strip().removeprefix("does ").removeprefix("do ")
    return bool(opening) and any(opening.strip('"') == fold(name) for name in names)


def _awaits_a_name(before: str) -> bool:
    last = fold(before).split()[-1:]
    return not last or last[0].endswith(",") or last[0] in grammar().vocabulary.words
