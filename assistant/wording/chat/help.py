"""Help that fits the current question, and the meaning of each term."""

from collections.abc import Iterator

from assistant.model.questions import Asking
from assistant.model.replies.reply import Line, Tone
from assistant.model.replies.talk import Help
from assistant.wording.speech import phrase

_GLOSSARY = {
    "attribute": "An attribute is something measured or recorded for each case, like a column.",
    "useful": (
        "A useful attribute varies and is known for enough cases. Constants, identifiers, free "
        "text and copies are set aside."
    ),
    "unit": 'The unit is what one case, or row, stands for. Change it with "one row per X".',
    "path": "An attribute's path is the route through the knowledge base from a case to its value.",
    "class": (
        "Classes put the attributes in order, earliest first. Causes run from earlier classes "
        "to later ones, or within one class."
    ),
    "explaining": "An explaining attribute is an input or a setting, and comes first.",
    "consequence": "A consequence is an outcome: it comes after the explaining attributes.",
    "fixed": (
        "An attribute is set or fixed if someone chose it, like a dose, or it was there from the "
        "start, like sex or species. Nothing else in the study causes it."
    ),
    "direction": (
        "A direction is established by time order, your word, a balanced design, a third "
        "attribute that acts as a witness, or the past of a series."
    ),
    "witness": (
        "A witness goes with the effect but not with the cause. Were the arrow the other way "
        "round, it would go with both."
    ),
    "mediat": "A mediator lies between cause and effect, and carries a part of the effect.",
    "censoring": (
        "I do no survival analysis. A time that is cut short for some cases (censored) would be "
        "analysed as a plain number, which biases it; ask about the event itself instead."
    ),
    "robust": "A finding is robust if other reasonable analyses of the same data agree with it.",
    "link": "A link joins two attributes that go together even when the others are allowed for.",
    "keep": "Keep says that you know the arrow is right. From then on it rests on your word.",
    "reverse": "Reverse says that the link is real but the cause is at the other end.",
    "remove": "Remove says that neither attribute acts directly on the other.",
    "firm": "Firm knowledge is what you stated, or the order of steps. It is never overruled.",
    "assumed": (
        "An assumed direction comes only from your question or a suggested class. The data can "
        "overrule it, and no supported verdict rests on it."
    ),
    "open": "An open link has no established direction. It is drawn the way that the data lean.",
    "graph": (
        "The essential graph shows every link, with an arrow only where the data or firm "
        "knowledge fix its direction."
    ),
    "collider": (
        "When two unrelated attributes both go with a third, the arrows must point into the "
        "third. That is how data can show a direction."
    ),
    "confounder": (
        "A common cause, or confounder, acts on two attributes and makes them go together though "
        "neither causes the other."
    ),
    "confidence": "Confidence is how often a link is found again in random parts of the data.",
    "interval": "A 95% interval is a range that holds the true effect 19 times in 20.",
    "adjusted": "Adjusting for an attribute compares only cases that are alike in it.",
    "model": "The model (a PRM) gives each attribute's probabilities, given its direct causes.",
    "supported": "Supported: the direction is established, and fair adjustments keep the effect.",
    "holds": "Only if the direction holds: linked, but what causes what is not established.",
    "reversed": "The other way round: the evidence points from your effect to your cause.",
    "little": "Too little data: even a link of ordinary strength could have been missed.",
    "unsupported": "Not supported: the data show no effect, and rule out one of ordinary strength.",
    "checked": "Cannot be checked: a name has no useful attribute, or no case connects the two.",
}

_SAME_AS = {
    "aside": "useful",
    "case": "unit",
    "row": "unit",
    "stack": "class",
    "edge": "link",
    "arrow": "link",
    "assumption": "assumed",
    "default": "assumed",
    "common": "confounder",
    "hidden": "confounder",
    "resampl": "confidence",
    "prm": "model",
    "not supported": "unsupported",
}

_VERDICTS = ("supported", "holds", "reversed", "little", "unsupported", "checked")
_TERMS_ON_SCREEN = {
    Asking.CONFIRM: ("attribute", "path", "useful"),
    Asking.FIXED: ("fixed", "firm", "assumed"),
    Asking.PLACE: ("explaining", "consequence", "class"),
    Asking.JUDGE: ("link", "keep", "reverse", "remove", "assumed"),
}

_ADVICE = {
    Asking.CONFIRM: (
        "These are the attributes that match your question.",
        '- "yes" uses them; "exclude X" leaves one out.',
        '- "show X" draws the values; "treat 0 as missing for X" cleans them.',
    ),
    Asking.FIXED: (
        "Knowing what nothing in the study can cause settles more directions than anything else.",
        '- "yes" makes it your word; "no" goes through them one at a time.',
        '- "we set X" adds one; "we randomised X" also rules out hidden causes.',
        '- With "I don\'t know" I claim no arrow into them, and none rests on it.',
    ),
    Asking.PLACE: (
        "Other attributes can be common causes, so I add them and ask where each belongs.",
        '- "explaining" or "consequence" is your word; "yes" only accepts my guess.',
        '- "drop it" leaves it out; "I don\'t know" is always safe.',
        '- Many at once: "X, Y and Z are explaining", "X comes before Y".',
    ),
    Asking.JUDGE: (
        "The data suggest this link, and you judge it.",
        '- "keep", "reverse" or "remove" only if you know; else "I don\'t know".',
        '- "why?" gives the evidence; "show the graph" lists every link.',
    ),
    Asking.CLARIFY: ('Answer the question below, or say "I don\'t know", or just rephrase.',),
}
_AT_THE_START = (
    "Ask whether one thing causes another, and I check it against the data.",
    '- "Does X cause Y?", or "find all causal relations".',
    '- "show the attributes" lists the names; "show X" draws one.',
    '- Tell me what you know: "we set X", "X comes before Y", "X can\'t cause Y".',
    '- Shape the data: "read lab.csv", "define bmi as weight / height ^ 2", "only use X, Y and Z".',
)
_AT_THE_END = (
    "The study is done. You can ask:",
    '- "why?", "how sure are you?", "why is there no link between X and Y?"',
    '- "show the curve", "does the effect differ by Z?", "how much goes through Z?"',
    '- "is it robust?", "what did you adjust for?", "write the methods"',
    '- "what causes Y?", "how big is the effect of X on Y?", "how do I get Y high?"',
    '- "what experiment should I run?", "review the links", "export to report.html"',
)
_ALWAYS = 'At any time: "undo", "use the defaults", "what does that mean?", "quit".'


@phrase.register
def _help(reply: Help) -> Iterator[Line]:
    if terms := _terms(reply):
        yield from (Line(_GLOSSARY[term]) for term in terms)
        return
    if reply.question:
        advice: tuple[str, ...] = _ADVICE[reply.question.kind]
    else:
        advice = _AT_THE_END if reply.has_study else _AT_THE_START
    yield from map(Line, advice)
    yield Line(_ALWAYS, Tone.DETAIL)


def _terms(reply: Help) -> tuple[str, ...]:
    if reply.term == "this":
        if reply.question:
            return _TERMS_ON_SCREEN.get(reply.question.kind, ())
        return _VERDICTS if reply.has_study else ("unit", "attribute", "useful")
    asked = f" {reply.term.lower().replace('_', ' ')}"
    keys = {term: term for term in _GLOSSARY} | _SAME_AS
    if "verdict" in asked:
        return _VERDICTS
    return tuple(dict.fromkeys(term for key, term in keys.items() if f" {key}" in asked))
