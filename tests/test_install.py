"""The package as a device gets it: built, and installed outside the checkout with no extras."""

import json
import shutil
import sys

import pytest

from .support import ROOT, run, succeed

PROBE = """
import importlib.util, json
from runtime import SLUEngine
engine = SLUEngine()
heavy = [name for name in ("torch", "numba", "llvmlite") if importlib.util.find_spec(name)]
print(json.dumps([engine.backend, engine.parse("wake me up at nine").intent, heavy]))
"""


@pytest.mark.skipif(not (shutil.which("git") and (ROOT / ".git").exists()), reason="needs a git checkout")
def test_a_wheel_built_from_the_git_url_parses_without_torch_or_numba(tmp_path):
    succeed(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, f"git+{ROOT.as_uri()}")
    succeed(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    succeed(sys.executable, "-m", "pip", "--python", programs / "python", "install", *tmp_path.glob("*.whl"))
    assert json.loads(succeed(programs / "python", "-c", PROBE, cwd=tmp_path)) == ["cpu", "alarm_set", []]
    assert "alarm_set" in succeed(programs / "slu", "parse", "wake me up at nine", cwd=tmp_path)
    refused = run(programs / "slu", "train", ROOT / "examples" / "home", "-o", "home.slu", cwd=tmp_path)
    assert 'pip install ".[train]"' in refused.stderr
