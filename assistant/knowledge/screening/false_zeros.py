"""Zeros that stand for a missing value. A true zero must stay, so only plain cases count."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.model.replies.remarks import ZerosAsGaps
from assistant.model.table import Floats

_MEASURED = 10
"""With fewer different values, a column may hold doses, counts or codes, in which 0 is one more."""
_LEAST_TOGETHER = 3
_NEVER_ZERO = re.compile(
    r"\b(age|bmi|ph|pulse|heart rate|systolic|diastolic|(blood|air|atmospheric|barometric) "
    r"pressure|cholesterol|ha?emoglobin|glucose|"
    r"(body|birth) (mass|weight|height|length|temperature)|life expectancy)\b"
    r"(?!.*\b(change|gain|loss|difference|dose|added|intake)\b)",
    re.IGNORECASE,
)
_FEW = 0.1
"""The controls of an experiment are a larger share of its cases than this."""
_NO_MEASUREMENT = Hint.WHEN | Hint.IDENTIFIER | Hint.CODE | Hint.GROUP


def find_false_zeros(ontology: Ontology, drafts: Sequence[Draft]) -> dict[str, ZerosAsGaps]:
    """By key: zeros in rows that hold nothing else, and a few zeros far from all other values."""
    numbers = [
        draft
        for draft in drafts
        if draft.levels is None
        and not (draft.as_category or draft.is_tally or draft.is_date or draft.reserve)
        and not ontology.has(draft.trail.predicate, _NO_MEASUREMENT)
    ]
    with_zeros = [each for each in numbers if (each.cells.values == 0).any()]
    blank = _in_blank_rows(numbers) if len(with_zeros) >= _LEAST_TOGETHER else []
    return {
        draft.key: ZerosAsGaps(draft.name, int((draft.cells.values == 0).sum()), draft in blank)
        for draft in with_zeros
        if draft in blank or _are_stray(draft)
    }


def without_zeros(draft: Draft, remark: ZerosAsGaps | None) -> Draft:
    if remark is None:
        return draft
    values = np.where(draft.cells.values == 0, np.nan, draft.cells.values)
    cells = replace(draft.cells, values=values, remarks=(*draft.cells.remarks, remark))
    return replace(draft, cells=cells)


def zeros_stand_apart(values: Floats) -> bool:
    """Whether measurements stop well short of the zeros among them."""
    found = np.unique(values[~np.isnan(values)])
    if len(found) < _MEASURED or found[0] != 0:
        return False
    lowest, steps = found[1], np.diff(found[1 : _MEASURED + 1])
    return bool(
        lowest > 0.3 * np.quantile(values[values > 0], 0.25) and lowest > 4 * np.median(steps)
    )


def _are_stray(draft: Draft) -> bool:
    values = draft.cells.values
    others = values[values > 0]
    if (values == 0).sum() > _FEW * len(others) or not zeros_stand_apart(values):
        return False
    return bool(_NEVER_ZERO.search(draft.name) or others.min() > 3 * np.ptp(others))


def _in_blank_rows(numbers: Sequence[Draft]) -> list[Draft]:
    """Those that are 0 mostly where every measurement is, as when a logger was off."""
    measured = [each for each in numbers if each.is_own and _is_measured(each.values)]
    if len(measured) < _LEAST_TOGETHER:
        return []
    zeros = np.sum([each.values == 0 for each in measured], axis=0)
    present = np.sum([~np.isnan(each.values) for each in measured], axis=0)
    blank = zeros == present
    if (blank & (zeros >= _LEAST_TOGETHER)).sum() < 2 or (blank & (zeros > 0)).mean() > 0.5:
        return []
    # Earnings and rainfall are often 0 on their own, so their being 0 together proves nothing.
    shares = {d: blank[zero].mean() for d in numbers if (zero := d.values == 0).any()}
    if sum(share >= 0.95 for share in shares.values()) < _LEAST_TOGETHER:
        return []
    return [draft for draft, share in shares.items() if share > 0.5]


def _is_measured(values: Floats) -> bool:
    """Hours, stations and doses are set: each value comes equally often."""
    found, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
    is_serial = sizes.max(initial=0) == 1 and not (found % 1).any()
    return len(found) >= _MEASURED and not is_serial and not 2 <= sizes.min() >= sizes.max() / 2
