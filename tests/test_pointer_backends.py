"""One suite for every backend and instruction set, with torch as the reference."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from runtime import SLUEngine
from runtime.backends import open_network
from runtime.backends.onnxruntime.session import open_session
from runtime.graphs.pointer import build
from runtime.pointer.arrays import graph_inputs
from runtime.pointer.model import PointerModel
from runtime.pointer.network import END, SEPARATOR
from training.pointer import reference

from .pointer_checks import assert_agrees_with_torch
from .pointer_models import random_pointer, random_turn, random_words
from .support import ROOT

STORED = ROOT / "tests" / "stored"
WIDTHS = ("act_embedding", "act_filters", "act_hidden", "embedding", "encoder", "decoder", "slot_filters")
SIZES = {
    "small": {},
    "least": dict.fromkeys(WIDTHS, 1) | {"generated": 0, "acts": 1, "slots": 0, "steps": 1},
    "odd": dict.fromkeys(WIDTHS, 37) | {"generated": 13, "acts": 70, "slots": 17},
    "whole panels": dict.fromkeys(WIDTHS, 64) | {"generated": 61, "words": 70, "steps": 30},
    "wide encoder": {"encoder": 70, "decoder": 3, "slot_filters": 130, "act_filters": 5},
    "wide decoder": {"encoder": 3, "decoder": 70, "act_hidden": 130, "embedding": 100},
}


def turns_for(model):
    return [random_turn(model, 1 + seed, 1 + seed % 4, seed) for seed in range(12)]


@pytest.mark.parametrize("sizes", SIZES)
def test_agrees_with_torch(backend, sizes):
    model = PointerModel(random_pointer(**SIZES[sizes], seed=12))
    turns = [*turns_for(model), random_turn(model, 20, 100), random_turn(model, 300, 2)]
    assert_agrees_with_torch(model, open_network(backend, model)[1], turns, tolerance=0.06)


def test_the_agreement_check_notices_a_changed_weight():
    model = PointerModel(random_pointer(seed=12))
    for name in model.weights.matrices:
        changed = random_pointer(seed=12)
        changed.tensors[name] *= -1
        with pytest.raises(AssertionError):
            assert_agrees_with_torch(model, open_network("cpu", PointerModel(changed))[1], turns_for(model), 0.06)


@pytest.mark.parametrize(
    ("sentence", "winner", "share"),
    [
        ("w20 w21 w20 w22 w20", "w20", 3 / 5),
        ("w20 x0 x1 x0 w21", "x0", 2 / 5),  # unknown words share a vector, but not their attention
        ("x0 x1 x2 w20 w20", "w20", 2 / 5),
        ("w20 w20 w0 w0 w21", "w0", 2 / 5),  # also one of the generator's words
    ],
)
def test_the_scatter_add_equals_torchs(backend, sentence, winner, share):
    """With even attention and an even generator, the right answer is known exactly."""
    file = random_pointer(generated=7, steps=1)
    for name in ("attention.weight", "gate.context", "gate.state", "gate.input", "gate.bias", "generator.bias"):
        file.tensors[name][:] = 0
    file.tensors["generator.state"][:] = file.tensors["generator.context"][:] = 0
    model = PointerModel(file)
    turn, unknown = model.encoder.encode({tuple(sentence.split()): 1.0}, [])
    ids = torch.tensor(reference.first_hypothesis(turn))
    generated = torch.zeros(len(model.vocabulary) + len(unknown))
    generated[:10] = 0.5 / 10
    expected = generated.scatter_add(0, ids, torch.full((5,), 0.5 / 5))

    (reading,) = assert_agrees_with_torch(model, open_network(backend, model)[1], [turn], tolerance=0.04)
    assert list(reading.tokens) == [expected.argmax()]
    assert [*model.vocabulary, *unknown][reading.tokens[0]] == winner
    assert reading.probabilities[0] == pytest.approx(expected.max().item(), abs=1e-4)
    assert reading.probabilities[0] == pytest.approx(share / 2 + (winner == "w0") / 20, abs=1e-4)


def test_decoding_stops_at_the_length_bound(backend):
    file = random_pointer(steps=11)
    file.tensors["generator.bias"][[END, SEPARATOR]] = -100
    model = PointerModel(file)
    reading = open_network(backend, model)[1].read(random_turn(model, 5))
    assert len(reading.tokens) == 11
    assert len(reading.slots) == 0  # a value that was cut short is none


@pytest.mark.parametrize("cell_operator", [False, True])
def test_the_plain_graph_is_the_float_network(cell_operator):
    model = PointerModel(random_pointer(seed=12))
    session, turns = open_session(build(model, cell_operator=cell_operator)), turns_for(model)
    readings = reference.Network(model).read_batch(turns)
    assert any(len(reading.slots) > 1 for reading in readings)
    for turn, reading in zip(turns, readings, strict=True):
        for ours, theirs in zip(session.run(None, graph_inputs(turn)), reading, strict=True):
            np.testing.assert_allclose(ours.ravel(), np.ravel(theirs), atol=1e-4)


def test_an_answer_depends_on_no_other_call_or_thread(backend, tmp_path):
    random_pointer(seed=12).save(tmp_path / "model.slu")
    engine = SLUEngine(tmp_path / "model.slu", backend)
    texts = [" ".join(random_words(1 + seed * 37 % 290, seed)) for seed in range(40)]
    alone = [engine.parse(text) for text in reversed(texts)][::-1]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(engine.parse, texts)) == alone
    assert engine.parse_batch(texts) == alone


def test_a_released_model_still_gives_its_answers(backend):
    engine = SLUEngine(STORED / "pointer-1.slu", backend)
    for case in json.loads((STORED / "pointer-1.json").read_text(encoding="utf-8")):
        commands = engine.parse(case["heard"], context=case["context"]).commands
        found = {command.intent: [[slot.name, slot.value, slot.text] for slot in command.slots] for command in commands}
        assert found == case["commands"]
