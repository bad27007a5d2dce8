"""From a new process to its first result, and the memory that takes."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from .engine_latency import engines
from .timing import Table

BASELINE = "import numpy"
# The process reads its own peak, as the one that its parent is told includes the parent's.
_PRINT_PEAK = "print(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0])"
_PARSE = "import sys; from runtime import SLUEngine; SLUEngine(sys.argv[1], {backend!r}).parse(sys.argv[2])"


def tables(path: Path, sentences: list[str], calls: int) -> list[Table]:
    programs = {BASELINE: BASELINE} | {name: _PARSE.format(backend=name) for name in engines(path)[0]}
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in programs}
    for _ in range(-(-calls // 50)):
        for name, program in programs.items():
            runs[name].append(_run(program, str(path), sentences[0]))
    table = Table("A new process to its first result")
    for name, figures in runs.items():
        table.rows[name] = {"ms": median(ms for ms, _ in figures), "peak MB": max(peak for _, peak in figures)}
    if "cpu" in table.rows:
        table.ratios[f"cpu's time over `{BASELINE}`"] = table.rows["cpu"]["ms"] / table.rows[BASELINE]["ms"]
    return [table]


def _run(program: str, *arguments: str) -> tuple[float, float]:
    began = time.perf_counter()
    kibibytes = subprocess.check_output([sys.executable, "-c", f"{program}; {_PRINT_PEAK}", *arguments])
    return 1000 * (time.perf_counter() - began), int(kibibytes) * 1024 / 1e6
