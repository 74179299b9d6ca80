"""What a value that the expert typed means for an attribute."""

import numpy as np

from assistant.knowledge.attributes.drafts import TRUTHS, Draft
from assistant.knowledge.store.integer_sets import Mask
from assistant.knowledge.store.rdf_terms import folded, tidy
from assistant.knowledge.values.units_of_measure import (
    Conversion,
    conversions,
    is_measure,
    measure_in_name,
    written_measure,
)
from assistant.model.acts import Act
from assistant.model.replies.remarks import EditRefused, Obstacle
from assistant.model.table import Floats
from assistant.text.dates import HOUR, read_time_of_day
from assistant.text.numbers import number_text, read_number, read_quantity

Span = tuple[float, float]
"""From the first number up to, but without, the second."""
_OLDEST = 120
_FALSEHOODS = frozenset({"false", "no", "n", "0", "absent"})


class EditError(Exception):
    def __init__(
        self, why: Obstacle, name: str = "", value: str = "", choices: tuple[str, ...] = ()
    ) -> None:
        self.reply = EditRefused(why, name, tidy(value), choices)


def typed_in(act: Act) -> tuple[str, ...]:
    return act.values or tuple(map(number_text, act.numbers))


def within(values: Floats, spans: tuple[Span, ...]) -> Mask:
    found: Mask = np.logical_or.reduce([(low <= values) & (values < high) for low, high in spans])
    return found


def span_of(draft: Draft, typed: str) -> Span:
    """The values that a typed one means: 1990 is a whole year, and 2 kg is 2000 among grams."""
    if draft.levels is not None:
        level = level_of(draft, draft.levels, typed)
        return level, level + 1
    calendar = draft.cells.calendar if draft.is_date else None
    if calendar and (period := calendar.period(typed, bool(draft.cells.notation.month_first))):
        return period
    value = _number(draft, typed)
    if value is None:
        raise EditError(Obstacle.UNREADABLE, draft.name, typed)
    return value, float(np.nextafter(value, np.inf))


def _number(draft: Draft, typed: str) -> float | None:
    quantity, plain = read_quantity(typed), read_number(typed)
    if quantity and quantity.unit and not quantity.bound:
        try:
            factor, offset = conversion_to(draft, quantity.unit)
            return float(number_text((quantity.value - offset) / factor))
        except EditError as error:
            if plain is None and error.reply.why is Obstacle.OTHER_MEASURE:
                raise
            return quantity.value if plain is None else plain
    if draft.unit_of_measure == "h" and (seconds := read_time_of_day(typed)) is not None:
        return seconds / HOUR
    return truth_of(typed) if plain is None and draft.as_category else plain


def truth_of(text: str) -> float | None:
    return float(text.lower() in TRUTHS) if text.lower() in TRUTHS | _FALSEHOODS else None


def level_of(draft: Draft, levels: tuple[str, ...], typed: str) -> int:
    if typed in levels:
        return levels.index(typed)
    spelt = [folded(level) for level in levels]
    alike = next((each for each in (TRUTHS, _FALSEHOODS) if folded(typed) in each), frozenset())
    for wanted in ({folded(typed)}, alike):
        if found := [index for index, level in enumerate(spelt) if level in wanted]:
            return found[0]
    raise EditError(Obstacle.NO_SUCH_VALUE, draft.name, typed, levels)


def assumed_measure(draft: Draft) -> str:
    """An age with no unit is in years, if people could have it."""
    is_age = (
        draft.name.lower().split()[-1] == "age"
        and "gestation" not in draft.name.lower()
        and not (draft.values > _OLDEST).any()
    )
    return "years" if is_age and not draft.unit_of_measure else ""


def conversion_to(draft: Draft, typed: str) -> Conversion:
    """From the unit that the attribute's values state, or failing that its name."""
    target, own = written_measure(typed), draft.unit_of_measure or assumed_measure(draft)
    source = written_measure(own) if own else measure_in_name(draft.name, target)
    if source and (ways := conversions(source, target)):
        return ways[0]
    if not is_measure(target):
        raise EditError(Obstacle.UNKNOWN_MEASURE, draft.name, typed)
    if source is None:
        raise EditError(Obstacle.NO_MEASURE, draft.name, typed)
    raise EditError(Obstacle.OTHER_MEASURE, draft.name, typed, (source.name,))


def unordered(draft: Draft) -> EditError:
    return EditError(Obstacle.UNORDERED, draft.name, " < ".join((draft.levels or ())[:4]))
