"""The CUDA kernels in Numba's simulator, through the backends' own packing and launches, against torch."""

import numpy as np
import pytest

from runtime.backends import open_network
from runtime.backends.cuda import pointer, tagger
from runtime.backends.cuda.device import launches
from runtime.kernels.cuda import layout
from runtime.pointer.model import PointerModel
from runtime.tagger.model import TaggerModel

from . import gpu_models, pointer_checks, simulator, tagger_checks
from .pointer_models import random_pointer, random_turn
from .simulator import Simulator, intrinsics
from .simulator.memory import KernelError, Memory, Pointer
from .tagger_models import random_tagger, random_words


@pytest.fixture
def small_chip(monkeypatch):
    """Two warps, a short tile and few registers, so that small sizes take the paths of large ones."""
    monkeypatch.setattr(layout, "MOST_THREADS", 64)
    for module in ("matrices", "recurrent"):
        monkeypatch.setattr(f"runtime.kernels.cuda.{module}.HELD_QUADS", 4)


def test_a_batch_of_sentences_takes_two_launches_and_one_wait():
    model, device = TaggerModel(random_tagger(decoder=8)), Simulator()
    network, sentences = tagger.Network(model, device), [random_words(4), random_words(1, seed=3)]
    held = set(device.held)
    tagger_checks.assert_agrees_with_torch(model, network, sentences, tolerance=0.015)
    assert (device.launched, device.waits) == ([("tagger_encoder", 2), ("tagger_decoder", 2)], 1)
    assert device.held == held


def test_a_tagger_too_large_for_the_chip(small_chip):
    model = TaggerModel(random_tagger(embedding=37, encoder=19, attention=35, decoder=17, intents=35, tags=70))
    tagger_checks.assert_agrees_with_torch(model, tagger.Network(model, Simulator()), [random_words(3)], 0.015)


def test_a_tagger_of_the_papers_size():
    model = gpu_models.paper_tagger()
    tagger_checks.assert_agrees_with_torch(model, tagger.Network(model, Simulator()), [random_words(2)], 0.015)


def test_votes_narrowed_intents_and_tags_are_the_cpu_kernels():
    model = TaggerModel(random_tagger(decoder=8, intents=5, tags=9, vote=True))
    ours, cpus = tagger.Network(model, Simulator()), open_network("cpu", model)[1]
    sentence = model.vocabulary.encode(random_words(4, seed=6))
    winner = cpus.tag(sentence, 4, bytes([1]) * 5)[0]
    allowed = bytes(intent != winner for intent in range(5))
    found, expected = ours.tag(sentence, 4, allowed), cpus.tag(sentence, 4, allowed)
    assert [found[part] for part in (0, 2, 5)] == [expected[part] for part in (0, 2, 5)]


def test_a_batch_of_turns_takes_three_launches_and_one_wait():
    model, device = PointerModel(random_pointer(steps=5, seed=49)), Simulator()
    turns = [
        random_turn(model, words, hypotheses, seed) for words, hypotheses, seed in ((4, 3, 6), (3, 1, 10), (1, 2, 2))
    ]
    readings = pointer_checks.assert_agrees_with_torch(model, pointer.Network(model, device), turns, tolerance=0.015)
    assert (device.launched, device.waits) == ([(f"pointer_{part}", 3) for part in ("acts", "encoder", "decoder")], 1)
    assert (len(readings[0].slots), len(readings[2].slots)) == (2, 0)
    assert any(token >= model.counts.words for reading in readings for token in reading.tokens), "copies a new word"


def test_a_pointer_too_large_for_the_chip(small_chip):
    sizes = {"act_filters": 70, "act_hidden": 66, "encoder": 33, "decoder": 23, "embedding": 18, "slot_filters": 65}
    model = PointerModel(random_pointer(generated=70, slots=34, steps=3, seed=5, **sizes))
    turns = [random_turn(model, 3, 2, seed=22)]
    (reading,) = pointer_checks.assert_agrees_with_torch(model, pointer.Network(model, Simulator()), turns, 0.015)
    assert reading.slots


def test_a_large_batch_is_cut_into_launches_of_bounded_size():
    assert list(launches([3, 4, 1, 20, 8, 1], int, 8)) == [[3, 4, 1], [20], [8], [1]]
    assert list(launches([], int, 8)) == []


def _race(memory):
    memory[0] = intrinsics.thread()


def _missing_barrier(memory):
    memory[intrinsics.thread()] = 1
    return memory[(intrinsics.thread() + 1) % 32]


def _divergent_barrier(memory):
    if intrinsics.thread():
        intrinsics.barrier()


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (_race, "a race"),
        (_missing_barrier, "a race|before it is written"),
        (_divergent_barrier, "different barriers"),
        (lambda memory: memory[0], "before it is written"),
        (lambda memory: memory[-1], "out of bounds"),
        (lambda memory: intrinsics.loader(1, 0)(intrinsics.ints(memory, 1)), "not aligned"),
    ],
)
def test_the_simulator_notices_what_a_gpu_would_get_wrong(kernel, message):
    with pytest.raises(KernelError, match=message):
        simulator.launch(kernel, 1, 32, Pointer(Memory(np.zeros(32, np.int32))))
