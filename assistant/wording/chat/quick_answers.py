"""The answers that one key gives."""

from assistant.model.questions import Asking, Question
from assistant.model.view import QuickAnswer

_UNSURE = QuickAnswer("d", "don't know", "I don't know")
_YES, _NO = QuickAnswer("y", "yes", "yes"), QuickAnswer("n", "no", "no")
_QUICK_ANSWERS = {
    Asking.CONFIRM: (_YES, _NO, _UNSURE),
    Asking.FIXED: (_YES, _NO, _UNSURE),
    Asking.PLACE: (
        _YES,
        QuickAnswer("e", "explaining", "explaining"),
        QuickAnswer("c", "consequence", "consequence"),
        QuickAnswer("x", "drop", "drop it"),
        _UNSURE,
    ),
    Asking.JUDGE: (
        QuickAnswer("k", "keep", "keep"),
        QuickAnswer("r", "reverse", "reverse"),
        QuickAnswer("x", "remove", "remove"),
        _UNSURE,
    ),
    Asking.CLARIFY: (_YES, _NO),
}


def quick_answers(question: Question | None) -> tuple[QuickAnswer, ...]:
    if question is None:
        return ()
    if question.options:
        digits = map(str, range(1, min(question.options, 9) + 1))
        neither = QuickAnswer("n", "none", "no")
        return (*(QuickAnswer(digit, f"option {digit}", digit) for digit in digits), neither)
    return _QUICK_ANSWERS[question.kind]
