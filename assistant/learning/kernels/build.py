"""Compiles the kernels for this processor, and writes the object code to standard output."""

import sys

import llvmlite.binding as llvm

from assistant.learning.kernels.entry_point import compile_entry_point
from assistant.learning.kernels.kernel_arrays import ENTRY
from assistant.learning.kernels.machine_code import link, target_machine

# Numba asks for this, though it is never called: Python owns every array.
_NOTHING_TO_FREE = "define void @NRT_MemInfo_call_dtor(ptr %block) { ret void }"


def object_code() -> bytes:
    compiled = compile_entry_point()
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
    if foreign := [name for name in needed if not name.startswith("llvm.")]:
        raise RuntimeError(f"a kernel can raise or allocate: it calls {', '.join(foreign)}")
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    code = object_code()
    # LLVM ends a process in which code fails to link, and it had better be this one.
    link(code)
    sys.stdout.buffer.write(code)
