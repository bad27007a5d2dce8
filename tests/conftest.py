"""Shared fixtures. Nothing here imports torch."""

from pathlib import Path

import pytest

from runtime.backends.cpu.library import supported_targets
from runtime.kernels.cpu.targets import SETTING

from .support import ROOT


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="a folder of public data sets; tests that need one skip without it")


@pytest.fixture(scope="session")
def public_data(request):
    """`public_data("atis")` is that set's folder."""

    def find(name):
        folder = request.config.getoption("--data")
        if folder is None or not (folder / name).exists():
            pytest.skip(f"needs the data set {name}: pass --data FOLDER")
        return folder / name

    return find


@pytest.fixture(params=[*(f"cpu:{target}" for target in supported_targets()), "onnxruntime"])
def backend(request, monkeypatch):
    """Each backend in turn, and `cpu` once for each instruction set that this machine runs."""
    name, _, target = request.param.partition(":")
    monkeypatch.setenv(SETTING, target)
    return name


@pytest.fixture(scope="session")
def home_run(tmp_path_factory):
    """A finished run on the example data."""
    from training.options import Options
    from training.train import train

    return train([ROOT / "examples" / "home"], Options(epochs=40), tmp_path_factory.mktemp("runs"))


@pytest.fixture(scope="session")
def home_model(home_run):
    from training.export import export

    export(home_run, path := home_run.folder / "home.slu")
    return path
