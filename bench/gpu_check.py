"""On a GPU: run the shared backend suite, compute-sanitizer and the benchmark. Fails if any of them does."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from runtime import BackendError
from runtime.backends.cuda.cache import SETTING
from runtime.backends.cuda.device import open_gpu
from runtime.cli.reporting import run_command

ROOT = Path(__file__).parent.parent
BACKENDS = ("cuda", "tensorrt")


def steps(backends: list[str], sanitizer: str, data: Path | None) -> dict[str, list[str]]:
    pytest = [sys.executable, "-m", "pytest", *(f"--gpu={backend}" for backend in backends)]
    # Only our kernels; and no API errors, since a capture that TensorRT can't allow is one.
    watch = ["--error-exitcode=1", "--report-api-errors=no", "--kernel-name", "regex=^(tagger|pointer)_"]
    sanitized = [*pytest, "tests/test_gpu_hardware.py", "-k", "agrees_with_torch"]
    return {
        "backend suite": [*pytest, "-m", "gpu", *([f"--data={data.absolute()}"] if data else [])],
        **{tool: [sanitizer, f"--tool={tool}", *watch, *sanitized] for tool in ("memcheck", "racecheck", "synccheck")},
        "benchmark": [sys.executable, "bench/latency.py"],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", choices=BACKENDS, help="test only this one; default: both")
    parser.add_argument("--data", type=Path, help="a folder of public data sets, for the tests that need one")
    arguments = parser.parse_args()
    print(f"Checking on the {open_gpu().name}.", flush=True)
    if not (sanitizer := shutil.which("compute-sanitizer")):
        raise BackendError("compute-sanitizer is not on the PATH. Add the CUDA toolkit's bin folder to it.")
    backends, passed = [arguments.backend] if arguments.backend else list(BACKENDS), {}
    with TemporaryDirectory() as cache:  # the tests' many models stay out of the user's own
        for name, command in steps(backends, sanitizer, arguments.data).items():
            print(f"\n== {name} ==", flush=True)
            done = subprocess.run(command, cwd=ROOT, env={SETTING: cache, **os.environ}, check=False)
            passed[name] = done.returncode == 0
    print("", *(f"{name}: {'passed' if ok else 'FAILED'}" for name, ok in passed.items()), sep="\n")
    return 0 if all(passed.values()) else 1


if __name__ == "__main__":
    sys.exit(run_command(main))
