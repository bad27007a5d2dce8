"""Numba to LLVM IR to an object file that needs neither Numba nor Python. CMake runs this once for each target."""

import argparse
import os
import platform
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .targets import DOT, SETTING, TARGETS


def entry_points() -> list[Callable[..., int]]:
    """Each becomes the C function `slu_<name>_<target>`, taking the addresses of two records, and three more."""
    from .pointer import read_turn
    from .tagger import tag, tag_all
    from .tagger_decoders import decode

    return [tag, tag_all, decode, read_turn]


def numba_type(annotation: Any) -> Any:
    from numba import types

    if annotation is int:
        return types.int64
    if typing.get_origin(annotation) is typing.Annotated:
        return types.CPointer(getattr(types, annotation.__metadata__[0]))
    return types.BaseTuple.from_types([numba_type(field) for field in annotation.__annotations__.values()], annotation)


def entry_module(function: Callable[..., int], symbol: str) -> Any:
    import llvmlite.binding as llvm
    from numba import cfunc, types

    from .simd import inline

    model, workspace, *others, result = map(numba_type, function.__annotations__.values())
    body = inline(function)
    signature = result(types.CPointer(model), types.CPointer(workspace), *others)
    entry = cfunc(signature, error_model="numpy", _nrt=False)(
        lambda model, workspace, first, second, third: body(model[0], workspace[0], first, second, third)
    )
    module = llvm.parse_assembly(entry.inspect_llvm())
    for defined in (*module.functions, *module.global_variables):
        if defined.name == entry.native_name:
            defined.name = symbol
        elif not defined.is_declaration:
            defined.linkage = "internal"
    return module


def compile_target(name: str, architecture: str, assembly: bool = False) -> bytes:
    # Numba must leave the code as it is: it would tune it for this machine, which need not be the target.
    os.environ.update({SETTING: name, "NUMBA_OPT": "0", "NUMBA_LOOP_VECTORIZE": "0", "NUMBA_CPU_NAME": "generic"})
    import llvmlite.binding as llvm

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.add_symbol(DOT, 1)  # Numba links what it compiles, though none of it runs in this process
    triple = architecture + "-" + llvm.get_default_triple().partition("-")[2]
    machine = llvm.Target.from_triple(triple).create_target_machine(
        features=TARGETS[name].builds[architecture].features, opt=3, reloc="pic", codemodel="small"
    )
    modules = [entry_module(function, f"slu_{function.__name__}_{name}") for function in entry_points()]
    linked = llvm.parse_assembly(TARGETS[name].builds[architecture].dot())
    for module in (linked, *modules):
        module.triple, module.data_layout = triple, str(machine.target_data)
    for module in modules:
        linked.link_in(module)
    linked.get_function(DOT).linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = False  # the vectors are explicit
    for _ in range(2):  # the second pass sees through Numba's calling convention, which the first removes
        passes = llvm.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(linked, passes)
    return machine.emit_assembly(linked).encode() if assembly else machine.emit_object(linked)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("output", type=Path, help="an object file, or assembly if it ends in .s")
    parser.add_argument("--architecture", choices=("x86_64", "aarch64"), default=platform.machine())
    arguments = parser.parse_args()
    arguments.output.write_bytes(
        compile_target(arguments.target, arguments.architecture, arguments.output.suffix == ".s")
    )
