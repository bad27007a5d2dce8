"""The aarch64 wheel, cross-compiled, on a real Arm Python under qemu-user, against this machine's answers."""

import json
import re
import sys

import numpy as np
import pytest

from .answers import answers
from .pointer_models import random_pointer
from .support import ROOT, succeed
from .tagger_models import random_tagger

CROSS = {"CMAKE_SYSTEM_NAME": "Linux", "CMAKE_SYSTEM_PROCESSOR": "aarch64", "CMAKE_C_COMPILER": "aarch64-linux-gnu-gcc"}


@pytest.fixture(scope="module")
def system(request):
    return request.config.getoption("--arm") or pytest.skip("needs an Arm system's files: pass --arm=FOLDER")


@pytest.fixture(scope="module")
def packages(system, tmp_path_factory):
    folder, pip = tmp_path_factory.mktemp("arm"), (sys.executable, "-m", "pip")
    settings = [f"-Ccmake.define.{name}={value}" for name, value in CROSS.items()]
    succeed(*pip, "wheel", "--no-deps", "-w", folder, *settings, "-Cwheel.tags=py3-none-linux_aarch64", ROOT)
    version = (system / "usr/bin/python3").resolve().name.removeprefix("python")
    platforms = [f"--platform={name}_aarch64" for name in ("linux", "manylinux2014", "manylinux_2_28")]
    wanted = [f"--python-version={version}", *platforms, "--only-binary=:all:"]
    succeed(*pip, "install", *wanted, "--target", folder / "packages", *folder.glob("*_aarch64.whl"))
    return folder / "packages"


@pytest.mark.parametrize(("processor", "target"), [("cortex-a72", "portable"), ("cortex-a76", "dotprod")])
def test_a_raspberry_pi_4_and_5_give_this_machines_answers(system, packages, tmp_path, processor, target):
    random_tagger(37, 37, 37, 37, intents=20, tags=40).save(tmp_path / "odd-tagger.slu")
    random_pointer(encoder=37, seed=12).save(tmp_path / "odd-pointer.slu")
    stored = [ROOT / f"tests/stored/{family}-1.slu" for family in ("tagger", "pointer")]
    sentences, models = ROOT / "bench/sentences.txt", [*stored, *tmp_path.iterdir()]
    python = ("qemu-aarch64", "-cpu", processor, "-L", system, system / "usr/bin/python3", "-S")
    arm = json.loads(succeed(*python, ROOT / "tests/answers.py", sentences, *models, env={"PYTHONPATH": packages}))
    here = answers(sentences, models)
    assert arm["target"] == target
    # Rounding may break a near tie either way.
    same = np.array([ours == theirs for ours, theirs in zip(here["meanings"], arm["meanings"], strict=True)])
    assert same.mean() >= 0.99
    np.testing.assert_allclose(np.array(arm["probabilities"])[same], np.array(here["probabilities"])[same], atol=0.03)


def test_both_builds_multiply_in_vectors(packages):
    code = succeed("aarch64-linux-gnu-objdump", "-d", *packages.rglob("libslu_kernels.so"))
    for instruction in (r"sdot\s+v\d+\.4s", r"smull2?\s+v\d+\.8h", r"sadalp\s+v\d+\.4s", r"fmla\s+v\d+\.4s"):
        assert len(re.findall(instruction, code)) >= 16, instruction
