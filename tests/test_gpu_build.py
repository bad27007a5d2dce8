"""Compiling with no GPU: PTX, `ptxas`, the cache, `slu build`, and the errors where a GPU is missing."""

import os
import re
import shutil
import sys
from importlib.util import find_spec

import pytest

from runtime import BackendError, SLUEngine
from runtime.backends.cuda import cache, pointer, ptx, tagger
from runtime.backends.cuda.assembler import assemble
from runtime.kernels.cuda.tagger_layout import plan_decoder

from . import gpu_models
from .support import ROOT, run, slu
from .tagger_models import random_tagger

without_a_gpu = pytest.mark.skipif(bool(find_spec("pycuda")), reason="PyCUDA is installed")


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.SETTING, str(folder := tmp_path / "cache"))
    return folder


@pytest.mark.parametrize(("family", "make"), [(tagger, gpu_models.paper_tagger), (pointer, gpu_models.paper_pointer)])
def test_the_papers_sizes_assemble_without_spills(family, make, tmp_path):
    plans = family.plans(make())
    for artifact, plan in zip(ptx.ptx_for(plans, (7, 5), (8, 7), (9, 0)), plans * 3, strict=True):
        usage, text = assemble(artifact.write(tmp_path)), artifact.content.decode()
        assert usage.local_bytes == 0, artifact.name
        assert usage.shared_bytes == 4 * plan.shared_cells <= 48 * 1024
        assert usage.registers * plan.threads <= 64 * 1024
        assert f".target {artifact.name.split('.')[1]}\n" in text
        assert "dp4a" in text
        assert ".f64" not in text
        # What the launch relies on: the entry's name, and that each parameter is one pointer.
        (parameters,) = re.findall(rf"\.entry {plan.kernel}\((.*?)\)", text, re.DOTALL)
        assert set(re.findall(r"\.param \.(\w+)", parameters)) == {"u64"}


def test_a_decoder_too_large_for_the_registers_still_fits_an_orin(tmp_path):
    (artifact,) = ptx.ptx_for([plan_decoder(64, 150, 400)], (8, 7))
    assert assemble(artifact.write(tmp_path)).shared_bytes <= 48 * 1024


def test_what_no_block_can_hold_and_old_gpus_are_refused():
    with pytest.raises(BackendError, match=r"bytes of shared memory.*backend 'cpu'"):
        ptx.ptx_for([plan_decoder(64, 4096, 4096)], (8, 7))
    with pytest.raises(BackendError, match="sm_75 or later; found sm_53"):
        ptx.ptx_for([plan_decoder(8, 2, 2)], (5, 3))


def test_the_cmake_target_assembles_a_model_and_its_folder_serves_as_a_cache(tmp_path, empty_cache):
    random_tagger(layers=1).save(model := tmp_path / "base.slu")
    cmake, built = shutil.which("cmake") or pytest.skip("needs CMake"), tmp_path / "build"
    settings = [f"-DPython_EXECUTABLE={sys.executable}", f"-DSLU_MODEL={model}", "-DSLU_CUDA_ARCHITECTURES=86;87"]
    assert run(cmake, "-S", ROOT, "-B", built, *settings).returncode == 0
    done = run(cmake, "--build", built, "--target", "cuda_kernels")
    assert "Compiling CUDA kernels for sm_86, sm_87" in done.stderr
    cubins = sorted((built / "cuda").glob("*.cubin"))
    assert [path.name.split(".")[:2] for path in cubins] == [["tagger_decoder", "sm_86"], ["tagger_decoder", "sm_87"]]
    assert all(path.read_bytes().startswith(b"\x7fELF") for path in cubins)
    assert empty_cache.stat().st_mode & 0o777 == 0o700

    shipped = os.environ | {cache.SETTING: str(built / "cuda")}
    assert "Compiling" not in slu("build", model, "--target", "sm_87", env=shipped).stderr
    whole = (damaged := cubins[1].with_suffix(".ptx")).read_bytes()
    damaged.write_bytes(whole[:-100])
    assert "Compiling" in slu("build", model, "--target", "sm_87", env=shipped).stderr
    assert assemble(damaged).registers


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--target", "orin"], "such as sm_87"), (["missing.slu"], "does not exist"), (["--target", "sm_53"], "sm_75")],
)
def test_slu_build_explains_bad_input(arguments, message):
    done = slu("build", *arguments)
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_cached_file_is_built_again_only_if_damaged_or_refused(empty_cache):
    builds = []

    def load(refused=b""):
        def build():
            builds.append(b"engine %d" % len(builds))
            return builds[-1]

        return cache.load("a.engine", build, lambda content: None if content == refused else content)[1]

    assert [load(), load()] == [b"engine 0"] * 2
    (empty_cache / "a.engine").write_bytes(b"engine 9")
    assert [load(), load(refused=b"engine 1"), load()] == [b"engine 1", b"engine 2", b"engine 2"]
    (empty_cache / "a.engine.sha256").unlink()
    with pytest.raises(BackendError, match="does not load"):
        load(refused=b"engine 3")


def test_a_cache_that_cannot_be_written_only_warns(empty_cache, caplog):
    empty_cache.write_text("a file is in the way")
    assert cache.load("a.engine", lambda: b"built", bytes)[1] == b"built"
    assert cache.SETTING in caplog.text


@without_a_gpu
@pytest.mark.parametrize("name", ["cuda", "tensorrt"])
def test_a_named_backend_says_what_to_install(name):
    with pytest.raises(BackendError, match=r"NVIDIA GPU.*pip install.*pycuda"):
        SLUEngine(backend=name)


def test_backend_cuda_sends_a_base_model_to_tensorrt(tmp_path):
    random_tagger(layers=1).save(tmp_path / "base.slu")
    with pytest.raises(BackendError, match="Use backend 'tensorrt'"):
        SLUEngine(tmp_path / "base.slu", "cuda")


def test_auto_takes_the_cpu_and_loads_nothing_for_a_gpu():
    script = "import sys, runtime; print(runtime.SLUEngine().backend, *sys.modules)"
    backend, *modules = run(sys.executable, "-c", script).stdout.split()
    assert backend == "cpu"
    assert [name for name in modules if re.search("cuda|tensorrt|numba", name)] in ([], ["_numba_cuda_redirector"])


@without_a_gpu
def test_export_keeps_the_model_when_its_engine_cannot_be_built(home_run, tmp_path):
    output = tmp_path / "home.slu"
    done = run(sys.executable, "-m", "training.export", "--int8", "--tensorrt", home_run.folder, "-o", output)
    assert done.returncode == 1
    assert "NVIDIA GPU" in done.stderr
    assert SLUEngine(output).intents
