"""An attribute's values for the rows that are kept, as a column of the table."""

from collections.abc import Mapping

import numpy as np

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.store.integer_sets import Index, distinct, numbered_by_appearance
from assistant.model.table import Column, Kind, Scale
from assistant.text.numbers import number_text


def column_of(draft: Draft, rows: Index, drafts: Mapping[str, Draft]) -> Column:
    values, levels = draft.values[rows], draft.levels
    if draft.scale is Scale.LOG:
        values[values <= 0] = np.nan
    present = ~np.isnan(values)
    inputs = tuple(drafts[key].name for key in all_inputs(draft))
    owners = None
    if draft.sources is not None and not draft.gap_level:
        owners = numbered_by_appearance(draft.sources[rows], present)
        owners = owners if owners.max(initial=-1) + 1 < present.sum() else None
    if levels is None and not draft.as_category:
        measure = draft.unit_of_measure
        return Column(
            draft.name, Kind.NUMBER, values, (), owners, draft.cuts, measure, draft.scale, inputs
        )
    if draft.cells.unfit and not draft.is_tally:
        return Column(draft.name, Kind.CATEGORY, values)
    found = distinct(values[present])
    values[present] = np.searchsorted(found, values[present])
    names = tuple(levels[int(each)] if levels else number_text(each) for each in found.tolist())
    return Column(
        draft.name, Kind.CATEGORY, values, names, owners, inputs=inputs, ordered=draft.is_ordered
    )


def all_inputs(draft: Draft) -> list[str]:
    """The keys of what an attribute is worked out from, and of what those are."""
    direct = draft.derivation.inputs if draft.derivation else {}
    return list(
        dict.fromkeys([*direct, *(k for each in direct.values() for k in all_inputs(each))])
    )
