"""Keeps, loads and calls the kernels' machine code.

Importing Numba and reading its own cache takes longer than most studies do, and its compiler
holds the GIL. So a child process compiles, once, and this one only loads the object code.
"""

import ctypes
import threading
import zlib
from concurrent.futures import Future, wait
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from assistant.compiled import compiled_once
from assistant.learning.kernels.kernel_arrays import ENTRY, Flags, Rules, Sample, Scratch
from assistant.learning.kernels.processes import run_module
from assistant.model.progress import Monitor, unwatched
from assistant.model.table import Integers

_PACKAGE = Path(__file__).parent
_starting = threading.Lock()
_compiling = threading.Event()


def warm_up(monitor: Monitor = unwatched) -> None:
    """Loads the code, compiling it first if need be. After a cancel, that goes on unseen."""
    with _starting:
        loading = _loading()
    while wait([loading], 0.1).not_done:
        once = " (once only, about ten seconds)" if _compiling.is_set() else ""
        monitor(f"Preparing the learner{once}")
    if loading.exception():
        _loading.cache_clear()
    loading.result()


def score_families(sample: Sample, scratch: Scratch, families: Integers, stop: Flags) -> None:
    _run(sample, scratch, stop, -1, families)


def improve(
    sample: Sample,
    scratch: Scratch,
    rules: Rules,
    state: Integers,
    shakes: int,
    seed: int,
    stop: Flags,
) -> Integers:
    states = np.stack([state] * 3)
    _run(sample, scratch, stop, shakes, states, *rules, np.full((3, len(state)), seed, np.int64))
    best: Integers = states[0]
    return best


def _run(sample: Sample, scratch: Scratch, stop: Flags, shakes: int, *more: Any) -> None:
    """The counterpart of `build._run`. The call releases the GIL."""
    arrays: tuple[Any, ...] = (*sample, *scratch, stop, *more)
    if not all(array.flags.c_contiguous for array in arrays):
        raise ValueError("kernels take contiguous arrays")
    sizes = (
        *sample.codes.shape,
        *sample.moments.shape[:2],
        len(sample.memo),
        len(scratch.integers),
        len(scratch.reals),
        *more[0].shape[-2:],
        shakes,
    )
    addresses = (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))
    _loading().result()(addresses, (ctypes.c_int64 * len(sizes))(*sizes))


def target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    features = llvm.get_host_cpu_features().flatten()
    return target.create_target_machine(llvm.get_host_cpu_name(), features, opt=2, jit=True)


@cache
def _loading() -> Future[Any]:
    loading: Future[Any] = Future()

    def load() -> None:
        try:
            loading.set_result(_link())
        except Exception as error:
            loading.set_exception(error)

    threading.Thread(target=load, daemon=True).start()
    return loading


def _link() -> Any:
    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    processor = llvm.get_process_triple() + llvm.get_host_cpu_features().flatten()
    # Machines that share a home folder may differ in processor, so each kind has its own file.
    name = f"kernels-{zlib.crc32(processor.encode()):08x}.o"
    code = compiled_once(name, sorted(_PACKAGE.glob("*.py")), processor, compiled)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    prototype = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
    function: Any = prototype(engine.get_function_address(ENTRY))
    function.engine = engine  # The code lives only as long as its engine.
    return function


def compiled() -> bytes:
    _compiling.set()
    # Numba would optimise each kernel again with every caller; `build` does it once, for all.
    settings = {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0", "NUMBA_BOUNDSCHECK": "0"}
    return run_module("assistant.learning.kernels.build", settings=settings)
