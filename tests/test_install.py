"""The package as a device gets it: built from the last commit, and installed outside the checkout."""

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
NEWEST_WITH_ONNXRUNTIME = (3, 14)
NEEDING_NO_TORCH = (
    "data_sources engine hassil_reader http listed_values model_file number_spans pointer_parser rasa_data "
    "serve_command snips_data spreadsheet_data text turn_data typed_values wyoming"
)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs a git checkout")
    folder = tmp_path_factory.mktemp("wheel")
    succeed(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, f"git+{ROOT.as_uri()}")
    return next(folder.glob("*.whl"))


def install(python, folder, *requirements):
    """Returns the new environment's folder of programs."""
    succeed(python, "-m", "venv", "--without-pip", folder / "venv")
    programs = folder / "venv" / "bin"
    succeed(sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-compile", *requirements)
    return programs


def test_a_wheel_built_from_the_git_url_parses_without_torch_or_numba(wheel, tmp_path):
    programs = install(sys.executable, tmp_path, wheel)
    assert json.loads(succeed(programs / "python", "-c", PROBE, cwd=tmp_path)) == ["cpu", "alarm_set", []]
    assert "alarm_set" in succeed(programs / "slu", "parse", "wake me up at nine", cwd=tmp_path)
    refused = run(programs / "slu", "train", ROOT / "examples" / "home", "-o", "home.slu", cwd=tmp_path)
    assert 'pip install ".[train]"' in refused.stderr
    for shipped in ("report/page.css", "servers/page/page.js", "tagger/other_subjects.txt"):
        assert any((tmp_path / "venv").glob(f"lib/*/site-packages/*/{shipped}")), shipped


def test_the_wheel_passes_the_tests_on_another_python(other_python, wheel, home_model, tmp_path):
    too_new = run(other_python, "-c", f"import sys; sys.exit(sys.version_info[:2] > {NEWEST_WITH_ONNXRUNTIME})")
    extras, chosen = ("serve", "not onnxruntime and not base-1") if too_new.returncode else ("onnx,serve", "")
    programs = install(other_python, tmp_path, f"{wheel}[{extras}]", "hassil", "rstr", "pytest", "hypothesis")
    for folder in ("tests", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    files = [f"tests/test_{name}.py" for name in NEEDING_NO_TORCH.split()]
    succeed(programs / "python", "-m", "pytest", "-q", "-k", chosen, f"--home-model={home_model}", *files, cwd=tmp_path)
