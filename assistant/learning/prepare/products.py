"""Finds causes that act only as a product, which no search that adds one parent at a time can.

Three variables are so related if the mean of their product is not 0 though one of them is
uncorrelated with both others. The score decides which of the three is the effect.
"""

from dataclasses import replace
from math import log, sqrt

import numpy as np

from assistant.learning.kernels.kernel_arrays import MOST_PRODUCTS
from assistant.learning.prepare.encoding import Data, Product, Variable
from assistant.model.table import Floats

_UNCORRELATED = 3.0
"""Standard errors. A stronger correlation leads the search to the edge anyway."""
_COLUMNS = 2
"""Of a category: the indicators of its commonest levels after the baseline."""
_MOST_ROWS, _FEWEST_ROWS, _MULTIPLICATIONS = 5000, 300, 1e10
"""The screen takes time in the cube of the width, so it reads fewer rows of a wide table."""


def with_products(data: Data) -> Data:
    """For data without gaps, in which the first rows are as good as a random draw."""
    if not data.has_numbers:
        return data
    owners, by_code, columns = [], [], []
    for place, variable in enumerate(data.variables):
        for line in _lines(variable):
            values = line[data.codes[place, :_MOST_ROWS]]
            if (spread := values.std()) > 1e-9:
                owners.append(place)
                by_code.append((line - values.mean()) / spread)
                columns.append((values - values.mean()) / spread)
    found: dict[int, dict[frozenset[int], Product]] = {}
    for triple in _triples(np.array(columns), owners):
        # Each of three columns like ±1 is the product of the others. A number is then the effect.
        numbers = [each for each in triple if not data.variables[owners[each]].levels]
        for child in numbers or triple:
            one, other = (each for each in triple if each != child)
            factors = owners[one], owners[other]
            known = found.setdefault(owners[child], {})
            if len(known) < MOST_PRODUCTS:
                product = Product(owners[child], factors, (by_code[one], by_code[other]))
                known.setdefault(frozenset(factors), product)
    return replace(data, products=tuple(p for each in found.values() for p in each.values()))


def _lines(variable: Variable) -> Floats:
    if variable.line is not None:
        return variable.line[None]
    return variable.leading(1).T[:_COLUMNS]


def _triples(columns: Floats, owners: list[int]) -> list[tuple[int, ...]]:
    """Of standardised columns, the clearest first."""
    width = len(columns)
    if width < 3:
        return []
    apart = np.not_equal.outer(owners, owners)
    unrelated = apart & (np.abs(columns @ columns.T) < _UNCORRELATED * sqrt(columns.shape[1]))
    rows = max(_FEWEST_ROWS, int(_MULTIPLICATIONS / (unrelated.sum(axis=1) ** 2 + 1).sum()))
    screened = columns[:, :rows].astype(np.float32)
    clarity = {}
    for hidden in range(width):
        if len(others := np.flatnonzero(unrelated[hidden])) < 2:
            continue
        rest = screened[others]
        moments = np.abs((rest * screened[hidden]) @ rest.T) * apart[others][:, others]
        one, other = others[list(divmod(int(moments.argmax()), len(others)))].tolist()
        product = columns[hidden] * columns[one] * columns[other]
        # A self-normalised sum, which a few extreme rows cannot make large.
        z = abs(product.sum()) / sqrt(float(product @ product) or 1.0)
        # About the largest of so many normal draws as there are triples.
        if apart[one, other] and z > sqrt(2 * log(width**3)):
            clarity[tuple(sorted((hidden, one, other)))] = z
    return sorted(clarity, key=lambda triple: (-round(clarity[triple], 6), triple))
