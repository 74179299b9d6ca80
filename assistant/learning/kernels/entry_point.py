"""The one function through which kernels are called, as Numba compiles it."""

from typing import Any

import numba
import numpy as np
from numba import carray, types

from assistant.learning.kernels.kernel_arrays import Rules, Sample, Scratch
from assistant.learning.kernels.order_moves import improve, score_families


def _run(at: Any, sizes: Any, count: int) -> None:
    """Rebuilds the `ARGUMENTS` from their addresses, and from their sizes one after another."""
    sample = Sample(
        carray(at[0], (sizes[0], sizes[1]), np.int16),
        carray(at[1], (sizes[2], sizes[3]), np.int64),
        carray(at[2], (sizes[4], sizes[5], sizes[6]), np.float64),
        carray(at[3], (sizes[7], sizes[8], sizes[9]), np.int64),
        carray(at[4], (sizes[10], sizes[11]), np.int64),
        carray(at[5], (sizes[12], sizes[13]), np.int64),
        carray(at[6], (sizes[14],), np.float64),
    )
    scratch = Scratch(
        carray(at[7], (sizes[15],), np.int32),
        carray(at[8], (sizes[16],), np.float64),
        carray(at[9], (sizes[17],), np.int64),
    )
    stop = carray(at[10], (sizes[18],), np.bool_)
    states = carray(at[11], (sizes[19], sizes[20], sizes[21]), np.int64)
    if count == 12:
        score_families(sample, scratch, states[0], stop)
    else:
        rules = Rules(
            carray(at[12], (sizes[22], sizes[23]), np.int8),
            carray(at[13], (sizes[24], sizes[25]), np.bool_),
        )
        notes = carray(at[14], (sizes[26], sizes[27]), np.int64)
        improve(sample, scratch, rules, states, notes, stop)


def compile_entry_point() -> Any:
    signature = types.void(types.CPointer(types.voidptr), types.CPointer(types.int64), types.int64)
    return numba.cfunc(signature, error_model="numpy")(_run)
