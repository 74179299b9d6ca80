"""Keeps, loads and calls the kernels' machine code.

Importing Numba and reading its own cache takes longer than most studies do, and its compiler
holds the GIL. So a child process compiles, once, and this one only loads the object code.
Where either fails, Numba compiles in this process, at every launch.
"""

import ctypes
import threading
import zlib
from concurrent.futures import Future, wait
from functools import cache
from pathlib import Path
from typing import Any

from assistant.compiled import compiled_once
from assistant.learning.kernels.kernel_arrays import (
    ARGUMENTS,
    BUILDING,
    ENTRY,
    Flags,
    Rules,
    Sample,
    Scratch,
)
from assistant.learning.kernels.processes import run_module
from assistant.model.progress import Monitor, unwatched
from assistant.model.table import Integers

_PACKAGE = Path(__file__).parent
_starting = threading.Lock()
_compiling = threading.Event()
_falling_back = threading.Event()
_PROTOTYPE = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)


def warm_up(monitor: Monitor = unwatched) -> None:
    """Loads the code, compiling it first if need be. After a cancel, that goes on unseen."""
    with _starting:
        loading = _loading()
    while wait([loading], 0.1).not_done:
        once = " (once only, about ten seconds)" if _compiling.is_set() else ""
        monitor(f"Preparing the learner{' (half a minute)' if _falling_back.is_set() else once}")
    if loading.exception():
        _loading.cache_clear()
    loading.result()


def score_families(sample: Sample, scratch: Scratch, families: Integers, stop: Flags) -> None:
    """Fills in the score of each family."""
    _run(*sample, *scratch, stop, families[None])


def improve(
    sample: Sample, scratch: Scratch, rules: Rules, states: Integers, notes: Integers, stop: Flags
) -> None:
    """See `order_moves.improve`."""
    _run(*sample, *scratch, stop, states, *rules, notes)


def _run(*arrays: Any) -> None:
    """The counterpart of `entry_point._run`. The call releases the GIL."""
    for place, (array, (kind, dimensions)) in enumerate(zip(arrays, ARGUMENTS, strict=False)):
        if array.dtype != kind or array.ndim != dimensions or not array.flags.carray:
            raise TypeError(
                f"argument {place} of a kernel must be a writable, contiguous array of "
                f"{kind.__name__} with {dimensions} dimensions"
            )
    sizes = [size for array in arrays for size in array.shape]
    addresses = (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))
    _loading().result()(addresses, (ctypes.c_int64 * len(sizes))(*sizes), len(arrays))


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
            loading.set_result(_entry_point())
        except Exception as error:
            loading.set_exception(error)

    threading.Thread(target=load, daemon=True).start()
    return loading


def _entry_point() -> Any:
    try:
        return link(_kept_code())
    except Exception:  # Whatever went wrong in the private parts of Numba or LLVM.
        _falling_back.set()
    from assistant.learning.kernels.entry_point import compile_entry_point

    plain = compile_entry_point()
    return _function_at(plain.address, plain)


def _kept_code() -> bytes:
    import llvmlite
    import llvmlite.binding as llvm

    processor = llvm.get_process_triple() + llvm.get_host_cpu_features().flatten()
    # Machines that share a home folder may differ in processor, so each kind has its own file.
    name = f"kernels-{zlib.crc32(processor.encode()):08x}.o"
    version = processor + llvmlite.__version__
    return compiled_once(name, sorted(_PACKAGE.glob("*.py")), version, compiled)


def link(code: bytes) -> Any:
    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return _function_at(engine.get_function_address(ENTRY), engine)


def _function_at(address: int, owner: object) -> Any:
    if not address:
        raise RuntimeError("the machine code has no entry point")
    function: Any = _PROTOTYPE(address)
    function.owner = owner  # The code lives only as long as this does.
    return function


def compiled() -> bytes:
    _compiling.set()
    # Numba would optimise each kernel again with every caller; `build` does it once, for all.
    settings = {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0", "NUMBA_BOUNDSCHECK": "0", BUILDING: "1"}
    return run_module("assistant.learning.kernels.build", settings=settings)
