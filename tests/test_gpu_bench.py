"""The GPU benchmark's contenders compute the same network, as far as that shows with no GPU."""

import sys

import numpy as np
import pytest
import torch

from bench import gpu_contest, gpu_latency, gpu_tagger
from bench.gpu_peers import TorchTagger, whole_graph
from bench.timing import Table
from runtime import model_file
from runtime.backends.tensorrt.building import Profile, build_engine
from runtime.graphs import tagger_encoder
from runtime.tagger.model import TaggerModel
from training.models.stack_propagation import StackPropagation

from .simulator import Simulator
from .simulator.encoder import OnnxEncoder
from .support import ROOT, run
from .tagger_models import random_tagger, random_words
from .test_gpu_build import without_a_gpu
from .test_gpu_tensorrt import needs_rtx

MODEL = TaggerModel(random_tagger(decoder=8))
(GIVEN,) = gpu_tagger.inputs_for(MODEL, [[random_words(3, seed) for seed in range(2)]])
SHAPE = GIVEN.table.shape


@pytest.fixture(scope="module")
def graph():
    return whole_graph(MODEL, tagger_encoder.build(MODEL, "fp16"), *SHAPE[:2]).SerializeToString()


@torch.no_grad()
def test_every_contender_gives_torchs_answers(graph):
    pieces, peer, device = torch.tensor(GIVEN.table), TorchTagger(MODEL, "cpu"), Simulator()
    logits = StackPropagation.from_model(MODEL)(pieces.transpose(0, 1).long())
    engine = OnnxEncoder(device, graph, [Profile(SHAPE, SHAPE, SHAPE)])
    peers = [peer(pieces), *(call(GIVEN) for call in gpu_tagger.engine_calls(MODEL, device, engine, SHAPE))]
    fused = gpu_tagger.decoder_call(MODEL, Simulator(), peer.gates(pieces).contiguous().numpy())(GIVEN)
    for answer in (*peers, fused):
        np.testing.assert_allclose(gpu_tagger.confidences(answer), logits.intents.softmax(2).mean(0), atol=0.01)
    for _, tags in peers:
        np.testing.assert_array_equal(tags, logits.slots.argmax(2).T)


@needs_rtx
def test_tensorrt_builds_the_whole_model(graph):
    assert len(build_engine(graph, [Profile(SHAPE, SHAPE, SHAPE)], target=(8, 6))) > 10_000


def test_a_contender_with_wrong_answers_is_not_timed():
    table, theirs = Table(""), {"right": lambda given: [[given]], "wrong": lambda given: [[1 - given]]}
    gpu_contest.contest(table, 1, {"cuda": lambda given: [[given]]}, theirs, [0.5, 0.9], lambda answer: answer)
    assert list(table.rows) == ["cuda", "right"]
    assert list(table.ratios) == ["batch of 1, cuda against right"]
    assert "wrong" in table.notes[0]


@without_a_gpu
def test_with_no_gpu_the_benchmark_leaves_a_note_and_the_check_fails():
    (table,) = gpu_latency.tables(model_file.BUNDLED_MODEL, ["hello"], 1)
    assert not table.rows
    assert "NVIDIA GPU" in table.notes[0]
    done = run(sys.executable, ROOT / "bench/gpu_check.py")
    assert done.returncode == 1
    assert "NVIDIA GPU" in done.stderr
