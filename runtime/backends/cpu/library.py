"""Loads the compiled kernels and picks the instruction set."""

import ctypes
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from ...errors import BackendError
from ...kernels import cpu
from ...kernels.cpu.targets import SETTING, TARGETS

_FILE = "libslu_kernels.so"


@cache
def _library() -> ctypes.CDLL:
    # An editable install has two folders for the package: the sources, and what CMake built.
    built = [path for folder in cpu.__path__ if (path := Path(folder, _FILE)).is_file()]
    if not built:
        raise BackendError(f"Backend 'cpu' can't run: {_FILE} is not built. Run `pip install -e .` in the checkout.")
    try:
        return ctypes.CDLL(str(built[0]))  # CDLL releases the GIL during each call
    except OSError as error:
        raise BackendError(f"Backend 'cpu' can't run: {error}. Install edge-slu again on this machine.") from error


def supported_targets() -> list[str]:
    """The instruction sets that this processor runs, fastest first."""
    return [name for name in TARGETS if _library().slu_supports(name.encode())]


def chosen_target() -> str:
    supported = supported_targets()
    name = os.environ.get(SETTING, "").strip().lower() or supported[0]
    if name not in supported:
        raise BackendError(
            f"{SETTING} is {name!r}, but this processor runs {', '.join(supported)}. Change or unset it."
        )
    return name


def entry_point(function: str, target: str) -> Callable[..., int]:
    """With no `argtypes`, whose checks would double the cost of a call: pass addresses as `c_void_p` or `bytes`."""
    entry: Callable[..., int] = _library()[f"slu_{function}_{target}"]
    return entry
