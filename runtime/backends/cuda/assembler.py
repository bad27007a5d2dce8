"""PTX to machine code with `ptxas`, as a driver does on loading it. It shows what a kernel takes of a GPU."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...errors import BackendError


class Usage(NamedTuple):
    registers: int  # of each thread
    shared_bytes: int
    local_bytes: int  # spilled registers, and arrays that found none


def _ptxas() -> str:
    with suppress(ImportError):
        from cuda.pathfinder import find_nvidia_binary_utility

        if found := find_nvidia_binary_utility("ptxas"):
            return str(found)
    raise BackendError('Assembling needs ptxas. Run `pip install -e ".[gpu]"` in the edge-slu checkout.')


def assemble(ptx: Path) -> Usage:
    """Writes a `.cubin` beside `ptx`, for the target in its name."""
    ptxas, target = _ptxas(), ptx.name.split(".")[1]
    source = ptx.absolute()
    command = [ptxas, "--verbose", f"--gpu-name={target}", f"--output-file={source.with_suffix('.cubin')}", str(source)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BackendError(
            f"{ptxas} refused {ptx.name}: {done.stderr.strip()}. For a GPU that it does not know, leave out "
            "--assemble: the driver assembles the PTX on loading it."
        )
    figures = {unit: int(count) for count, unit in re.findall(r"(\d+) (registers|bytes smem|bytes stack)", done.stderr)}
    return Usage(figures["registers"], figures["bytes smem"], figures["bytes stack"])
