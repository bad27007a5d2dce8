"""What only a GPU can show, beyond the suite that every backend shares."""

import gc
from concurrent.futures import ThreadPoolExecutor

import pytest

from runtime import SLUEngine
from runtime.backends import open_network
from runtime.backends.cuda import cache
from runtime.backends.cuda.device import open_gpu

from . import gpu_models, pointer_checks, tagger_checks
from .pointer_models import random_turn
from .tagger_models import random_words

SENTENCE = "wake me up at seven"


@pytest.mark.parametrize("make", [gpu_models.paper_tagger, gpu_models.large_tagger])
def test_the_tagger_agrees_with_torch(gpu_backend, make):
    model = make()
    network = open_network(gpu_backend, model)[1]
    for seed, lengths in enumerate(([12], [11], [9], [1, 70, 5, 33], [1 + index % 20 for index in range(70)])):
        tagger_checks.assert_agrees_with_torch(model, network, [random_words(count, seed) for count in lengths])


def test_the_pointer_agrees_with_torch(gpu_backend):
    model = gpu_models.paper_pointer()
    network = open_network(gpu_backend, model)[1]
    for seed, lengths in enumerate(([12], [11], [9], [1, 70, 5, 33], range(1, 20))):
        turns = [random_turn(model, count, 1 + count % 10, seed) for count in lengths]
        pointer_checks.assert_agrees_with_torch(model, network, turns)


def test_the_longest_text_parses(gpu_backend):
    ours, cpus = (SLUEngine(backend=backend).parse("%" * 8192) for backend in (gpu_backend, "cpu"))
    assert ours.complete == pytest.approx(cpus.complete, abs=0.1)


def test_an_engine_is_freed_by_whichever_thread_drops_it(gpu_backend):
    from pycuda import driver

    def free_after_an_engine():
        with ThreadPoolExecutor(1) as pool:
            pool.submit(SLUEngine(backend=gpu_backend).parse_batch, [SENTENCE] * 500).result()
        gc.collect()
        with open_gpu():
            return driver.mem_get_info()[0]

    before = free_after_an_engine()  # the first also loads libraries, which stay
    with ThreadPoolExecutor(1) as pool:
        after = [pool.submit(free_after_an_engine).result() for _ in range(20)][-1]
    assert before - after < 100e6  # an engine that was kept would hold 30 MB or more


def test_it_works_beside_torch(gpu_backend):
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA build of torch")
    ones, engine = torch.ones(64, device="cuda"), SLUEngine(backend=gpu_backend)
    first = engine.parse(SENTENCE)
    for _ in range(3):
        assert (ones @ ones).item() == 64
        assert engine.parse(SENTENCE) == first


def test_damaged_and_stale_files_are_built_again(gpu_backend, tmp_path, monkeypatch):
    monkeypatch.setenv(cache.SETTING, str(tmp_path))
    intent = SLUEngine(backend=gpu_backend).parse(SENTENCE).intent
    for path in tmp_path.glob("*.ptx"):
        path.write_bytes(b"damaged")
    for path in tmp_path.glob("*.engine"):
        cache.Artifact(path.name, b"from another TensorRT").write(tmp_path)
    assert SLUEngine(backend=gpu_backend).parse(SENTENCE).intent == intent
    assert all(path.stat().st_size > 1000 for path in tmp_path.iterdir() if path.suffix != ".sha256")
