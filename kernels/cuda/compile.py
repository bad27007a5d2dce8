"""A plan to PTX, with no GPU. It runs in a process of its own, so that the one that parses never loads Numba.

Standard input holds a pickled list of (plan, compute capability). The argument is a folder for the files 0, 1, …
"""

import inspect
import pickle
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from numba import cuda
from numba.cuda import dispatcher, types

from .layout import Plan

NEWEST = (9, 0)  # that CUDA 12.6 compiles for; a later GPU's driver takes this PTX
_UNUSED_GLOBAL = re.compile(r"^\.common .*NumbaEnv.*\n", re.MULTILINE)


@cache
def _kernel(plan: Plan) -> Callable[..., None]:
    """Kept, so that its device functions are compiled once for all architectures."""
    return import_module(f".{plan.kernel}", __package__).build(plan)


def compile_ptx(plan: Plan, capability: tuple[int, int]) -> str:
    """The entry is named `plan.kernel`, and takes only pointers."""
    capability = min(capability, NEWEST)
    # numba-cuda asks the current GPU what to compile device functions for, whatever `cc` says.
    dispatcher.get_current_device = lambda: SimpleNamespace(compute_capability=capability)
    kernel = _kernel(plan)
    signature = types.void(*[types.CPointer(types.int32)] * len(inspect.signature(kernel).parameters))
    ptx: str = cuda.compile_ptx(kernel, signature, cc=capability, fastmath=True, launch_bounds=(plan.threads, 1))[0]
    (mangled,) = re.findall(r"\.entry (\w+)", ptx)
    return _UNUSED_GLOBAL.sub("", ptx).replace(mangled, plan.kernel)


if __name__ == "__main__":
    for index, job in enumerate(pickle.load(sys.stdin.buffer)):
        Path(sys.argv[1], str(index)).write_text(compile_ptx(*job))
