"""How kernels are compiled, and where the machine code is kept."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counts, which threads would fight over.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _code_folder() -> Path | None:
    """A folder named for all the kernels' source: Numba itself only watches the caller's file."""
    package = Path(__file__).parent
    source = b"".join(path.read_bytes() for path in sorted(package.glob("*.py")))
    name = f"kernels-{hashlib.sha256(source).hexdigest()[:16]}"
    for parent in (package / "__pycache__", platformdirs.user_cache_path("ontocause")):
        with suppress(OSError):
            (parent / name).mkdir(mode=0o700, parents=True, exist_ok=True)
            if os.access(parent / name, os.W_OK):
                return parent / name
    return None


CODE_FOLDER = _code_folder()


def inner(function: Function) -> Function:
    """A kernel that only other kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def entry(function: Function) -> Function:
    """A kernel that Python calls. It releases the GIL, and its code is kept on disk."""
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(CODE_FOLDER)
    try:
        compiler = numba.njit(nogil=True, cache=CODE_FOLDER is not None, **_OPTIONS)
        return cast(Function, compiler(function))
    finally:
        numba.config.CACHE_DIR = usual
