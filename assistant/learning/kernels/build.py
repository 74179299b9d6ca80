"""Compiles the kernels for this processor, and writes the object code to standard output."""

import sys
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba import carray, types

from assistant.learning.kernels.kernel_arrays import ENTRY, Rules, Sample, Scratch
from assistant.learning.kernels.machine_code import target_machine
from assistant.learning.kernels.order_moves import improve, score_families

# Numba asks for this, though it is never called: Python owns every array.
_NOTHING_TO_FREE = "define void @NRT_MemInfo_call_dtor(ptr %block) { ret void }"


def _run(arrays: Any, sizes: Any) -> None:
    """Rebuilds the arrays from the addresses and sizes that `machine.run` passes."""
    size, rows, views, terms = sizes[0], sizes[1], sizes[2], sizes[3]
    sample = Sample(
        carray(arrays[0], (size, rows), np.int16),
        carray(arrays[1], (size, 6), np.int64),
        carray(arrays[2], (views, terms, terms), np.float64),
        carray(arrays[3], (size, size), np.int64),
        carray(arrays[4], (sizes[4], 2), np.int64),
        carray(arrays[5], (3,), np.float64),
    )
    scratch = Scratch(
        carray(arrays[6], (sizes[5],), np.int32), carray(arrays[7], (sizes[6],), np.float64)
    )
    stop = carray(arrays[8], (1,), np.bool_)
    length, width, shakes = sizes[7], sizes[8], sizes[9]
    if shakes < 0:
        score_families(sample, scratch, carray(arrays[9], (length, width), np.int64), stop)
    else:
        states = carray(arrays[9], (3, size, width), np.int64)
        rules = Rules(
            carray(arrays[10], (size, size), np.int8), carray(arrays[11], (size, size), np.bool_)
        )
        notes = carray(arrays[12], (3, size), np.int64)
        improve(sample, scratch, rules, states, notes, shakes, stop)


def object_code() -> bytes:
    signature = types.void(types.CPointer(types.voidptr), types.CPointer(types.int64))
    compiled = numba.cfunc(signature, error_model="numpy")(_run)
    module = llvm.parse_assembly(compiled.inspect_llvm())
    module.link_in(llvm.parse_assembly(_NOTHING_TO_FREE))
    for each in (*module.functions, *module.global_variables):
        if each.name == compiled.native_name:
            each.name = ENTRY
        elif not each.is_declaration:
            each.linkage = "internal"
    machine = target_machine()
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    builder.getModulePassManager().run(module, builder)
    needed = [each.name for each in module.functions if each.is_declaration]
    if foreign := [name for name in needed if not name.startswith("llvm.") and name != "exp"]:
        raise RuntimeError(f"a kernel can raise or allocate: it calls {', '.join(foreign)}")
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    sys.stdout.buffer.write(object_code())
