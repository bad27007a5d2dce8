"""Backend `tensorrt` with no GPU: its graphs under ONNX Runtime, before the simulated decoders; and real builds."""

from importlib.util import find_spec

import numpy as np
import pytest

from runtime import BackendError
from runtime.backends.tensorrt import pointer, tagger, transformer
from runtime.backends.tensorrt.buckets import RARE, USUAL, Shapes
from runtime.backends.tensorrt.building import build_engine
from runtime.backends.tensorrt.engine import engine_name
from runtime.backends.tensorrt.library import tensorrt
from runtime.pointer.model import PointerModel
from runtime.tagger.model import TaggerModel

from . import gpu_models, pointer_checks, tagger_checks
from .pointer_models import random_pointer, random_turn
from .simulator import Simulator
from .simulator.encoder import OnnxEncoder
from .tagger_models import random_tagger, random_words

PRECISIONS = pytest.mark.parametrize("precision", ["int8", "fp16"])
needs_rtx = pytest.mark.skipif(
    bool(find_spec("tensorrt")) or not find_spec("tensorrt_rtx_bindings"), reason="needs TensorRT-RTX, alone"
)


@PRECISIONS
@pytest.mark.parametrize(("family", "layers"), [(tagger, 0), (transformer, 1)])
def test_a_padded_batch_of_sentences_agrees_with_torch(family, layers, precision):
    model = TaggerModel(random_tagger(decoder=8, layers=layers))
    network = family.Network(model, Simulator(), precision, OnnxEncoder)
    tagger_checks.assert_agrees_with_torch(model, network, [random_words(3), random_words(1, seed=3)], 0.025)
    assert network.encoder.bound == [(16, 8, tagger.USUAL_WIDTH)]


@PRECISIONS
def test_a_padded_batch_of_turns_agrees_with_torch(precision):
    model = PointerModel(random_pointer(steps=2, seed=2))
    network = pointer.Network(model, Simulator(), precision, OnnxEncoder)
    pointer_checks.assert_agrees_with_torch(
        model, network, [random_turn(model, 4, 3, 12), random_turn(model, 1)], 0.015
    )


def test_a_usual_shape_is_captured_once_and_a_rare_one_is_freed():
    model, device = TaggerModel(random_tagger(decoder=8)), Simulator()
    network = tagger.Network(model, device, encoder=OnnxEncoder)
    for count in (2, 1, 1):
        tagger_checks.assert_agrees_with_torch(model, network, [random_words(count, seed=count)])
    assert (network.encoder.bound, network.encoder.replayed, device.waits) == ([(1, 8, tagger.USUAL_WIDTH)], 1, 3)
    held = set(device.held)
    tagger_checks.assert_agrees_with_torch(model, network, [["a" * 20]])
    assert network.encoder.bound[1:] == [(1, 8, 20)]
    assert device.held == held


def test_sentences_of_like_length_share_a_shape():
    tables = [np.zeros(shape, np.int32) for shape in [(64, 2), (65, 1), (3, 5), *[(9, 4)] * 64]]
    assert list(Shapes(4, 100, 10).group(tables)) == [
        (RARE, (1, 65, 4), [1]),
        (RARE, (1, 8, 5), [2]),
        (USUAL, (64, 16, 4), list(range(3, 67))),
        (USUAL, (1, 64, 4), [0]),
    ]


@needs_rtx
@pytest.mark.parametrize(
    ("network", "shapes_for", "make"),
    [
        (tagger.Network, tagger.shapes_for, gpu_models.paper_tagger),
        (transformer.Network, tagger.shapes_for, lambda: TaggerModel(random_tagger(embedding=128, layers=1))),
        (pointer.Network, pointer.shapes_for, gpu_models.paper_pointer),
    ],
    ids=["tagger", "transformer", "pointer"],
)
def test_tensorrt_builds_each_encoder_in_both_precisions(network, shapes_for, make):
    model = make()
    graphs = [network.build(model, precision).SerializeToString() for precision in ("int8", "fp16")]
    int8, fp16 = (len(build_engine(graph, shapes_for(model).profiles, target=(8, 6))) for graph in graphs)
    assert min(int8, fp16) > 100_000
    assert int8 != fp16


@needs_rtx
def test_a_graph_that_tensorrt_cannot_read_is_explained():
    with pytest.raises(BackendError, match="can't read the encoder"):
        build_engine(b"not a graph", [], target=(8, 6))


@needs_rtx
def test_an_engine_is_named_for_its_model_its_tensorrt_and_its_gpu(monkeypatch):
    profiles = Shapes(1, 100, 1).profiles
    given = {"graph": b"one", "profiles": profiles, "gpu": "Orin", "capability": (8, 7)}
    changes = [{}, {"graph": b"two"}, {"profiles": profiles[:1]}, {"gpu": "Thor"}, {"capability": (11, 0)}]
    names = {engine_name(**given | change) for change in changes}
    assert engine_name(**given) in names
    monkeypatch.setattr(tensorrt(), "__version__", "99.0")
    assert len(names | {engine_name(**given)}) == 6
