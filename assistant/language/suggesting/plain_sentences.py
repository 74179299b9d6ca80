"""The one plain sentence for each act."""

from collections.abc import Iterable

from assistant.language.lexing.words import fold, quote
from assistant.language.parsing.grammar import grammar
from assistant.model.act_json import text_of
from assistant.model.acts import Act, Verb
from assistant.model.schema import Role

_FIXED = {
    Verb.EXPLORE: "find all causal relations",
    Verb.UNSURE: "I don't know",
    Verb.DEFAULTS: "use the defaults",
    Verb.ASK_LESS: "only ask what matters",
    Verb.ASK_ALL: "ask about everything",
    Verb.EXPERIMENT: "what experiment should I run?",
    Verb.CONFOUNDED: "there is a hidden common cause",
    Verb.WHY: "why?",
    Verb.EFFECT: "how big is the effect?",
    Verb.KEEP: "keep the edge",
    Verb.REMOVE: "remove the edge",
    Verb.EXCLUDE: "exclude",
}
_WITH_NAMES = {
    Verb.EXCLUDE: "exclude {}",
    Verb.INCLUDE: "include {}",
    Verb.KEEP: "keep the edge between {}",
    Verb.REVERSE: "reverse the edge between {}",
    Verb.REMOVE: "remove the edge between {}",
    Verb.RANDOMISED: "we randomised {}",
    Verb.CONFOUNDED: "{} share a hidden cause",
    Verb.UNIT: "one row per {}",
    Verb.CAUSES_OF: "what causes {}?",
    Verb.EFFECTS_OF: "what does {} affect?",
    Verb.FORGET: "forget what I said about {}",
    Verb.QUERY: "show the query for {}",
}
_WITH_ARC = {
    Verb.HYPOTHESIS: "Does {} cause {}?",
    Verb.ORDER: "{} comes before {}",
    Verb.FORBID: "{} can't cause {}",
    Verb.REQUIRE: "{} must cause {}",
    Verb.KEEP: "keep the edge from {} to {}",
    Verb.REVERSE: "reverse it so that {} causes {}",
    Verb.REMOVE: "remove the edge that points from {} to {}",
}
_PLURAL = {"Does {} cause {}?": "Do {} cause {}?", "{} comes before {}": "{} come before {}"}
_COMPARISONS = {
    "<": "below", "<=": "at most", ">": "above", ">=": "at least", "=": "is", "!=": "is not",
}  # fmt: skip
_ROLES = {Role.EXPLAINING: "explaining", Role.CONSEQUENCE: "consequence"}
_TOPICS = {"aside": "the attributes set aside"}


def spell(act: Act) -> str:
    """A sentence that `understand` reads back as the same act."""
    names, causes, effects = _listed(act.names), _listed(act.causes), _listed(act.effects)
    if act.causes and act.verb in _WITH_ARC:
        form = _WITH_ARC[act.verb]
        return (_PLURAL.get(form, form) if len(act.causes) > 1 else form).format(causes, effects)
    if act.names and act.verb in _WITH_NAMES:
        return _WITH_NAMES[act.verb].format(names)
    sentence = _edit(act, names) or _enquiry(act, names, causes, effects) or _other(act, names)
    return " ".join(filter(None, sentence or [_FIXED.get(act.verb, act.verb.value)]))


def _edit(act: Act, names: str) -> list[str]:
    values = [_value(each) for each in act.values]
    match act.verb:
        case Verb.FILTER:
            comparison = _COMPARISONS.get(text_of(act), text_of(act))
            joined = (" and " if text_of(act) == "between" else " or ").join(values)
            return ["only rows", names and f"where {names}", comparison, joined]
        case Verb.MISSING:
            return ["treat", " and ".join(values), "as missing", names and f"for {names}"]
        case Verb.RETYPE:
            return ["treat", names, "as a", text_of(act)]
        case Verb.CUT:
            return ["cut", names, "at", " and ".join(map(_figure, act.numbers))]
        case Verb.RENAME:
            return ["rename", names, "to", typeable(text_of(act))]
        case Verb.AGGREGATE if text_of(act) == "has":
            return ["use whether", names, "has", *values]
        case Verb.AGGREGATE:
            return ["use the", text_of(act), "of", names]
    return []


def _enquiry(act: Act, names: str, causes: str, effects: str) -> list[str]:
    values = [_value(each) for each in act.values]
    match act.verb:
        case Verb.WHY if text_of(act) == "sure":
            about = f" that {causes} causes {effects}" if causes else names and f" about {names}"
            return [f"how sure are you{about}?"]
        case Verb.WHY if text_of(act) == "absent":
            about = f" from {causes} to {effects}" if causes else names and f" between {names}"
            return [f"why is there no link{about}?"]
        case Verb.WHY if act.mentioned:
            return [f"why does {causes} cause {effects}?" if causes else f"why {names}?"]
        case Verb.EFFECT if values:
            change = " to ".join(values) if len(values) > 1 else values[0]
            way = "from" if len(values) > 1 else "to"
            return [
                "what happens",
                effects and f"to {effects}",
                f"if I set {causes} {way} {change}?",
            ]
        case Verb.EFFECT if causes:
            return [f"how big is the effect of {causes} on {effects}?"]
        case Verb.OPTIMISE:
            return [
                f"how do I get {names}",
                f"to be {values[0]}?" if values else f"{text_of(act)}?",
            ]
        case Verb.SHOW if text_of(act) or names:
            topic = text_of(act) and _TOPICS.get(text_of(act), f"the {text_of(act)}")
            return ["show", topic, "around" if names and topic else "", names]
        case Verb.HELP if text_of(act):
            return [f"what does {'that' if text_of(act) == 'this' else quote(text_of(act))} mean?"]
    return []


def _other(act: Act, names: str) -> list[str]:
    figures = [_figure(each) for each in act.numbers]
    match act.verb:
        case Verb.CHOOSE:
            return ["option", *figures]
        case Verb.THRESHOLD:
            return ["set the threshold to", *figures]
        case Verb.PLACE if figures:
            return ["put", names or "it", "in class", *figures]
        case Verb.PLACE if act.role:
            step = text_of(act) and f"of {typeable(text_of(act))}"
            return ["put", names or "it", "in the", _ROLES[act.role], "class", step]
        case Verb.PLACE:
            return ["put", names or "it", "in step", quote(text_of(act))]
        case Verb.EXPORT | Verb.SAVE if text_of(act):
            action = "export to" if act.verb is Verb.EXPORT else "save the chat to"
            return [action, _file(text_of(act))]
    return []


def typeable(name: str) -> str:
    """The name as it is, or in quotes if it could be taken for something else."""
    words = fold(name).split(" ")
    vocabulary = grammar().vocabulary
    plain = all(word.isalnum() for word in words) and name.replace(" ", "").isalnum()
    if (
        not plain
        or not words[0][0].isalpha()
        or not vocabulary.short_forms.keys().isdisjoint(words)
    ):
        return quote(name)
    everyday = [word in vocabulary.words for word in words]
    prices = [vocabulary.prices[kind] for word in words for kind in vocabulary.kinds(word)]
    return quote(name) if all(everyday) or any(prices) else name


def _listed(names: Iterable[str]) -> str:
    *others, last = [typeable(name) for name in names] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def _figure(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _value(typed: str) -> str:
    digits = typed.removeprefix("-").replace(".", "", 1)
    return typed if digits.isascii() and digits.isdigit() and typed[-1] != "." else quote(typed)


def _file(path: str) -> str:
    stem, _, suffix = path.rpartition(".")
    plain = stem.replace("/", "").replace("_", "").replace("-", "").isalnum() and path.isascii()
    return path if plain and suffix.isalpha() and 1 < len(suffix) < 9 else quote(path)
