"""Logarithms written out, so that loops over them run on vector units and need no C library."""

import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from assistant.learning.kernels.kernel_arrays import BUILDING
from assistant.model.table import Floats

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
_BARE = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
"""Kernels neither allocate nor raise, so their code needs nothing of Numba or Python to run.
These options are private to Numba, so the fallback does without them."""

_ROOT_HALF = 0x3FE6A09E667F3BCD
_LN_2 = 0.6931471805599453


def kernel(function: Function) -> Function:
    compiler = numba.njit(**_OPTIONS, **(_BARE if os.environ.get(BUILDING) else {}))
    return cast(Function, compiler(function))


@kernel
def ln(x: float) -> float:
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_HALF) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    z = ratio * ratio
    tail = 1 / 7 + z * (1 / 9 + z * (1 / 11 + z * (1 / 13 + z * (1 / 15))))
    series = 1.0 + z * (1 / 3 + z * (1 / 5 + z * tail))
    return float(np.int32(exponent) * _LN_2 + 2.0 * ratio * series)


@kernel
def exp(x: float) -> float:
    """Taylor's series beside the nearest power of two. For x below 700; tiny results are rough."""
    x = max(x, -700.0)
    power = np.int64(x / _LN_2 + 1023.5)
    z = x - (power - 1023) * _LN_2
    tail = 1 / 720 + z * (1 / 5040 + z * (1 / 40320 + z * (1 / 362880 + z * (1 / 3628800))))
    series = 1.0 + z * (1.0 + z * (1 / 2 + z * (1 / 6 + z * (1 / 24 + z * (1 / 120 + z * tail)))))
    return float(series * np.int64(power << 52).view(np.float64))


@kernel
def lowest_bit(word: int) -> int:
    """Its position, read off the exponent of that bit as a float."""
    return int((np.float64(word & -word).view(np.int64) >> 52 & 0x7FF) - 1023)


@kernel
def log_gamma(x: float) -> float:
    """Stirling's series at x + 4, less a constant that cancels wherever this is used."""
    far = x + 4.0
    inverse = 1.0 / far
    series = (far - 0.5) * ln(far) - far + inverse * (1 / 12 - inverse * inverse * (1 / 360))
    return series - ln(x * (x + 1.0) * (x + 2.0) * (x + 3.0))


@kernel
def sum_log_gamma(values: Floats, count: int) -> float:
    total = 0.0
    for place in range(count):
        total += log_gamma(values[place])
    return total


@kernel
def log_add(one: float, other: float) -> float:
    return max(one, other) + ln(1.0 + exp(-abs(one - other)))
