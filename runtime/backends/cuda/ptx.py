"""A model's kernels as PTX: from the cache, or compiled in another process."""

import os
import pickle
import re
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from ...errors import BackendError, InputError
from ...kernels.cuda import layout
from ...kernels.cuda.layout import SHARED_CELLS, Plan
from . import cache
from .cache import Artifact

Capability = tuple[int, int]

OLDEST = (7, 5)


def parse_target(target: str) -> Capability:
    if not (found := re.fullmatch(r"sm_([1-9][0-9]?)([0-9])", target)):
        raise InputError(f"The target is {target!r}; expected an architecture such as sm_87, which is Orin's.")
    return int(found[1]), int(found[2])


def target_name(capability: Capability) -> str:
    return "sm_{}{}".format(*capability)


def ptx_for(plans: Sequence[Plan], *capabilities: Capability) -> list[Artifact]:
    """Each plan's, for each capability in turn."""
    if min(capabilities) < OLDEST:
        found = target_name(min(capabilities))
        raise BackendError(f"The kernels need {target_name(OLDEST)} or later; found {found}. Use backend 'cpu'.")
    for plan in plans:
        if plan.shared_cells > SHARED_CELLS:
            raise BackendError(
                f"This model's {plan.kernel} needs {plan.shared_cells * 4:,} bytes of shared memory; a block has "
                f"{SHARED_CELLS * 4:,}. Use backend 'cpu', or train a smaller model."
            )
    sources = [path.read_bytes() for path in sorted(Path(layout.__file__).parent.glob("*.py"))]
    names = {
        (plan, capability): f"{plan.kernel}.{target_name(capability)}.{cache.key(plan, sources)}.ptx"
        for capability in capabilities
        for plan in plans
    }
    artifacts = {job: artifact for job, name in names.items() if (artifact := cache.find(name))}
    if missing := [job for job in names if job not in artifacts]:
        for job, content in zip(missing, _compile(missing), strict=True):
            artifacts[job] = cache.keep(Artifact(names[job], content))
    return [artifacts[job] for job in names]


def _compile(jobs: Sequence[tuple[Plan, Capability]]) -> list[bytes]:
    targets = ", ".join(dict.fromkeys(target_name(capability) for _, capability in jobs))
    remedy = 'Run `pip install -e ".[gpu]"` in the edge-slu checkout.'
    if not find_spec("numba_cuda"):
        raise BackendError(f"Compiling the CUDA kernels needs numba-cuda. {remedy}")
    cache.log.warning("Compiling CUDA kernels for %s, to keep in %s.", targets, cache.folder())
    with TemporaryDirectory() as output:
        done = subprocess.run(
            [sys.executable, "-m", f"{layout.__package__}.compile", output],
            input=pickle.dumps(jobs),
            capture_output=True,
            check=False,
            cwd=output,  # not the user's folder, whose modules would come first
            env=os.environ | {"NUMBA_ENABLE_CUDASIM": "0"},
        )
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip()[-1000:]
            raise BackendError(f"The CUDA kernels did not compile for {targets}. {remedy}\n{reason}")
        return [Path(output, str(index)).read_bytes() for index in range(len(jobs))]
