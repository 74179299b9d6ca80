"""Moves columns between NumPy and Arrow. pyarrow's own converters import pandas, which is slow."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def to_arrow(numbers: NDArray[Any]) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, buffer])


def to_numpy(numbers: pa.Array) -> NDArray[Any]:
    return np.from_dlpack(numbers)


def to_mask(flags: pa.Array) -> NDArray[np.bool_]:
    return to_numpy(flags.cast(pa.uint8())).view(np.bool_)


def strings(texts: Sequence[bytes]) -> pa.Array:
    return cut_strings(b"".join(texts), np.cumsum([0, *map(len, texts)], dtype=np.int64))


def cut_strings(text: bytes | NDArray[np.uint8], offsets: NDArray[np.int64]) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def scalar(text: str) -> pa.Scalar:
    return strings([text.encode()])[0]


def concatenated(*parts: pa.Array | str) -> pa.Array:
    """Each row's texts, one after the other."""
    columns = (scalar(each) if isinstance(each, str) else each for each in parts)
    return pc.binary_join_element_wise(*columns, scalar(""))


def positions(texts: pa.Array, among: pa.Array) -> NDArray[np.int32]:
    """Where each text first stands among others, or -1."""
    nowhere = to_arrow(np.array([-1], np.int32))[0]
    return to_numpy(pc.coalesce(pc.index_in(texts, value_set=among), nowhere))
