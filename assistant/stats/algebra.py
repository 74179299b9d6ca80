"""Orthonormal columns, for the audit's tests and the verdicts' alike."""

import numpy as np

from assistant.model.table import Floats

_NEGLIGIBLE = 1e-9


def whitener(products: Floats, size: float) -> Floats:
    """Makes columns orthonormal, less the directions that are tiny beside a squared length."""
    values, vectors = np.linalg.eigh(products)
    kept = values > _NEGLIGIBLE * size
    return np.asarray(vectors[:, kept] / np.sqrt(values[kept]))
