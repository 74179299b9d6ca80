"""The one plain sentence for each act."""

import re
from collections.abc import Iterable

from assistant.language.lexing.words import fold, quote
from assistant.language.parsing.grammar import grammar
from assistant.model.acts import (
    Act,
    Change,
    Comparison,
    Doubt,
    GapRule,
    Panel,
    Statistic,
    Treatment,
    Verb,
)
from assistant.model.formula import written
from assistant.model.replies.remarks import Aggregate
from assistant.model.table import Scale
from assistant.text.numbers import number_text

_FIXED = {
    Verb.EXPLORE: "find all causal relations",
    Verb.UNSURE: "I don't know",
    Verb.DEFAULTS: "use the defaults",
    Verb.ASK_LESS: "only ask what matters",
    Verb.ASK_ALL: "ask about everything",
    Verb.EXPERIMENT: "what experiment should I run?",
    Verb.CONFOUNDED: "there is a hidden common cause",
    Verb.WHY: "why?",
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
    Verb.ONLY: "only use {}",
    Verb.SET: "we set {}",
    Verb.SELECTED: "cases were selected on {}",
    Verb.GROUP: "rows with the same {} are not independent",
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
    Comparison.BELOW: "is below",
    Comparison.AT_MOST: "is at most",
    Comparison.ABOVE: "is above",
    Comparison.AT_LEAST: "is at least",
    Comparison.EQUAL: "is",
    Comparison.UNEQUAL: "is not",
    Comparison.BETWEEN: "is between",
    Comparison.OUTSIDE: "is not between",
}
_BY_DATE = {
    Comparison.BELOW: "only rows before",
    Comparison.AT_MOST: "only rows up to",
    Comparison.ABOVE: "only rows after",
    Comparison.AT_LEAST: "only rows from",
    Comparison.EQUAL: "only rows in",
    Comparison.UNEQUAL: "drop rows in",
    Comparison.BETWEEN: "only rows between",
    Comparison.OUTSIDE: "drop rows between",
}
_RANKS = {
    Comparison.HIGHEST: ("only", "highest"),
    Comparison.LOWEST: ("only", "lowest"),
    Comparison.NOT_HIGHEST: ("drop", "highest"),
    Comparison.NOT_LOWEST: ("drop", "lowest"),
}
_TREATMENTS = {
    Treatment.NUMBER: "treat {} as a number",
    Treatment.CATEGORY: "treat {} as a category",
    Treatment.ORDERED: "treat {} as ordered",
    Treatment.DECIMAL_POINT: "read {} with a decimal point",
    Treatment.DECIMAL_COMMA: "read {} with a decimal comma",
    Treatment.DAY_FIRST: "read {} with the day first",
    Treatment.MONTH_FIRST: "read {} with the month first",
}
_CONTRASTS = {
    Change.DOUBLING: " per doubling",
    Change.PER_UNIT: " per unit",
    Change.EVERY_LEVEL: " for every level",
    None: "",
}
_STATISTICS = {
    Statistic.RISK_RATIO: ", as a risk ratio",
    Statistic.ODDS_RATIO: ", as an odds ratio",
    Statistic.P_VALUE: ", with the p-value",
    None: "",
}


def spell(act: Act) -> str:
    """A sentence that `understand` reads back as the same act."""
    names, causes, effects = _listed(act.names), _listed(act.causes), _listed(act.effects)
    sentence = _edit(act, names) or _enquiry(act, names, causes, effects) or _other(act, names)
    if sentence:
        return " ".join(filter(None, sentence))
    if act.causes and act.verb in _WITH_ARC:
        form = _WITH_ARC[act.verb]
        form = _PLURAL.get(form, form) if len(act.causes) > 1 else form
        return form.format(causes, effects + (f" {act.lag} later" if act.lag else _compared(act)))
    if act.names and act.verb in _WITH_NAMES:
        return _WITH_NAMES[act.verb].format(names)
    return _FIXED.get(act.verb, act.verb.value)


def _compared(act: Act) -> str:
    return f", comparing {' with '.join(map(_value, act.values))}" if act.values else ""


def _edit(act: Act, names: str) -> list[str]:
    values = [_value(each) for each in act.values]
    match act.verb:
        case Verb.FILTER if act.comparison in _RANKS:
            action, end = _RANKS[act.comparison]
            return [action, "the", *values, "rows with the", end, names]
        case Verb.FILTER if act.comparison:
            comparison = _COMPARISONS[act.comparison]
            joined = (" and " if "between" in comparison else " or ").join(values)
            return [
                f"only rows where {names} {comparison}" if names else _BY_DATE[act.comparison],
                joined,
            ]
        case Verb.MISSING if act.gaps is GapRule.LEVEL:
            return ["treat gaps", names and f"in {names}", "as a level"]
        case Verb.MISSING if act.gaps is GapRule.REAL:
            real = "are real values" if values[1:] else "is a real value"
            return [" and ".join(values), real, names and f"for {names}"]
        case Verb.MISSING:
            return ["treat", " and ".join(values), "as missing", names and f"for {names}"]
        case Verb.RETYPE if act.treat_as:
            return [
                _TREATMENTS[act.treat_as].format(names) + ":" * bool(values),
                " < ".join(values),
            ]
        case Verb.CUT:
            return ["cut", names, "at", " and ".join(map(number_text, act.numbers))]
        case Verb.RENAME:
            return ["rename", names, "to", typeable(act.new_name)]
        case Verb.AGGREGATE if act.aggregate == Aggregate.HAS:
            return ["use whether", names, "has", *values]
        case Verb.AGGREGATE:
            return [f"use the {act.aggregate} of", names]
        case Verb.DEFINE if act.formula is not None:
            return ["define", typeable(act.new_name), "as", written(act.formula, _operand)]
        case Verb.RESCALE if act.measure:
            return ["express", names, "in", typeable(act.measure)]
        case Verb.RESCALE:
            raw = act.scale is Scale.RAW
            return ["use", names, "on the raw scale"] if raw else ["use the log of", names]
        case Verb.READ:
            return [
                "read",
                _file(act.file) + "".join(f", joining on {quote(v)}" for v in act.values),
            ]
    return []


def _enquiry(act: Act, names: str, causes: str, effects: str) -> list[str]:
    values = [_value(each) for each in act.values]
    finding = f"the effect of {causes} on {effects}" if causes and effects else "the effect"
    match act.verb:
        case Verb.WHY if act.doubt == Doubt.ROWS:
            return ["why these rows?"]
        case Verb.WHY if act.doubt == Doubt.SURE:
            about = f" that {causes} causes {effects}" if causes else names and f" about {names}"
            return [f"how sure are you{about}?"]
        case Verb.WHY if act.doubt == Doubt.ABSENT:
            about = f" from {causes} to {effects}" if causes else names and f" between {names}"
            return [f"why is there no link{about}?"]
        case Verb.WHY if act.mentioned:
            return [f"why does {causes} cause {effects}?" if causes else f"why {names}?"]
        case Verb.EFFECT if values and causes:
            change = f"from {' to '.join(values)}" if values[1:] else f"to {values[0]}"
            setting = f"if I set {causes} {change}{_STATISTICS[act.statistic]}?"
            return ["what happens", effects and f"to {effects}", setting]
        case Verb.EFFECT:
            contrast = _compared(act) or _CONTRASTS[act.contrast]
            return [f"how big is {finding}{contrast}{_STATISTICS[act.statistic]}?"]
        case Verb.SUBGROUPS:
            return [f"does {finding} differ by {names}?"]
        case Verb.MEDIATION:
            part = f"goes through {names}?" if names else "is direct?"
            return ["how much", f"of {finding}" if causes or not names else "", part]
        case Verb.CURVE:
            return [
                "show the curve",
                causes and f"of {effects} against {causes}",
                names and f"for each {names}",
            ]
        case Verb.CHECKS:
            return [f"is {finding if causes else 'it'} robust?"]
        case Verb.METHODS:
            return ["what did you adjust for?" if act.adjustment else "write the methods"]
        case Verb.OPTIMISE:
            return [f"how do I get {names}", f"to be {values[0]}?" if values else f"{act.goal}?"]
        case Verb.SHOW if act.panel:
            topic = "attributes set aside" if act.panel == Panel.ASIDE else act.panel
            return ["show the", topic, names and f"around {names}"]
        case Verb.SHOW if names:
            return ["show", names]
        case Verb.HELP if act.term:
            return [f"what does {'that' if act.term == 'this' else quote(act.term)} mean?"]
    return []


def _other(act: Act, names: str) -> list[str]:
    figures = [number_text(each) for each in act.numbers]
    match act.verb:
        case Verb.INCLUDE | Verb.EXCLUDE if act.adjustment:
            return ["adjust for" if act.verb is Verb.INCLUDE else "don't adjust for", names]
        case Verb.CHOOSE:
            return ["option", *figures]
        case Verb.THRESHOLD:
            return ["set the threshold to", *figures]
        case Verb.PLACE if figures:
            return ["put", names or "it", "in class", *figures]
        case Verb.PLACE if act.role:
            step = act.step and f"of {typeable(act.step)}"
            return ["put", names or "it", "in the", act.role, "class", step]
        case Verb.PLACE:
            return ["put", names or "it", "in step", quote(act.step)]
        case Verb.EXPORT | Verb.SAVE if act.file:
            action = "export to" if act.verb is Verb.EXPORT else "save the chat to"
            return [action, _file(act.file)]
    return []


def _operand(name: str) -> str:
    operators = grammar().operators
    return (
        quote(name)
        if any(word in operators for word in re.split("[ _]", fold(name)))
        else typeable(name)
    )


def typeable(name: str) -> str:
    """The name as it is, or in quotes if it could be taken for something else."""
    words, vocabulary = re.split("[ _]", fold(name)), grammar().vocabulary
    plain = all(word.isalnum() for word in words) and re.sub("[ _]", "", name).isalnum()
    if not plain or not name[0].isalpha() or not vocabulary.short_forms.keys().isdisjoint(words):
        return quote(name)
    kinds = [set(vocabulary.kinds(word)) - {"TIME_UNIT"} for word in words]
    is_a_phrase = all(kinds) or (words[1:] and vocabulary.words.issuperset(words))
    is_weighty = any(vocabulary.prices[kind] for each in kinds for kind in each)
    return quote(name) if is_a_phrase or is_weighty else name


def _listed(names: Iterable[str]) -> str:
    *others, last = [typeable(name) for name in names] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def _value(typed: str) -> str:
    digits = typed.removeprefix("-").replace(".", "", 1)
    return typed if digits.isascii() and digits.isdigit() and typed[-1] != "." else quote(typed)


def _file(path: str) -> str:
    stem, _, suffix = path.rpartition(".")
    plain = stem.replace("/", "").replace("_", "").replace("-", "").isalnum() and path.isascii()
    return path if plain and suffix.isalpha() and 1 < len(suffix) < 9 else quote(path)
