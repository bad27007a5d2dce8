"""Shared fixtures. Nothing here imports torch."""

import os
from pathlib import Path

import pytest

from runtime.backends.cpu.library import supported_targets
from runtime.backends.cuda import cache
from runtime.kernels.cpu.targets import SETTING

from .support import ROOT

GPU_BACKENDS = ("cuda", "tensorrt")
ON_A_GPU = [pytest.param(name, marks=pytest.mark.gpu(backend=name)) for name in GPU_BACKENDS]


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="a folder of public data sets; tests that need one skip without it")
    parser.addoption("--arm", type=Path, help="an arm64 Debian's files, with Python; .ci/run shows how to get them")
    parser.addoption("--python", action="append", default=[], help="also test a wheel on this interpreter")
    parser.addoption("--home-model", type=Path, help="the example model, already trained, where there is no torch")
    parser.addoption(
        "--gpu", action="append", default=[], choices=GPU_BACKENDS, help="also test this backend, on a GPU"
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu(backend): runs on a GPU, and only with --gpu")


def pytest_generate_tests(metafunc):
    if "other_python" in metafunc.fixturenames:
        metafunc.parametrize("other_python", metafunc.config.getoption("--python"))


def pytest_runtest_setup(item):
    for mark in item.iter_markers("gpu"):
        if mark.kwargs["backend"] not in item.config.getoption("--gpu"):
            pytest.skip("needs a GPU: run bench/gpu_check.py on one")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keeps the tests' kernels and engines out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(cache.SETTING, os.environ.get(cache.SETTING) or str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def public_data(request):
    """`public_data("atis")` is that set's folder."""

    def find(name):
        folder = request.config.getoption("--data")
        if folder is None or not (folder / name).exists():
            pytest.skip(f"needs the data set {name}: pass --data=FOLDER")
        return folder / name

    return find


@pytest.fixture(params=ON_A_GPU)
def gpu_backend(request):
    return request.param


@pytest.fixture(params=[*(f"cpu:{target}" for target in supported_targets()), "onnxruntime", *ON_A_GPU])
def backend(request, monkeypatch):
    """Each backend in turn, and `cpu` once for each instruction set that this machine runs."""
    name, _, target = request.param.partition(":")
    if name == "cuda" and request.path.stem == "test_base_preset":
        pytest.skip("a base model's transformer needs backend tensorrt")
    monkeypatch.setenv(SETTING, target)
    return name


@pytest.fixture(scope="session")
def home_run(tmp_path_factory):
    """A finished run on the example data."""
    from training.options import Options
    from training.train import train

    return train([ROOT / "examples" / "home"], Options(epochs=20), tmp_path_factory.mktemp("runs"))


@pytest.fixture(scope="session")
def home_model(request):
    if path := request.config.getoption("--home-model"):
        return path
    from training.export import export

    run = request.getfixturevalue("home_run")
    export(run, path := run.folder / "home.slu")
    return path
