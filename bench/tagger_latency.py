"""The tagger's network alone: piece ids in. Our kernels also vote and run Viterbi; the peers stop at distributions."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from runtime import model_file
from runtime.tagger.model import TaggerModel
from runtime.vocabulary import piece_table

from . import cpu_contest, peers
from .inputs import LENGTHS, WARM_UP_CALLS, of_length
from .timing import Call, Table, interleave


class Input(NamedTuple):
    """One sentence, made ready for each contender outside the timed call."""

    encoded: bytes
    table: NDArray[Any]


def tables(path: Path, sentences: list[str], calls: int) -> list[Table]:
    model = TaggerModel(model_file.load(path))
    table = Table("The network alone, one thread, µs")
    for length in LENGTHS:
        encoded = map(model.vocabulary.encode, of_length(sentences, length, calls))
        inputs = [Input(sentence, piece_table(sentence, length)) for sentence in encoded]
        theirs = dict(_peers(model, length))
        timings = interleave(dict(_kernels(model, length)) | theirs, inputs, inputs[:WARM_UP_CALLS])
        table.add(f"{length}w", timings)
        table.compare(f"{length} words", timings, [cpu_contest.default()], theirs)
    return [table]


def _kernels(model: TaggerModel, length: int) -> Iterator[tuple[str, Call]]:
    every_intent = bytes([1]) * len(model.intents)

    def call_on(tag: Callable[..., object]) -> Call:
        return lambda given: tag(given.encoded, length, every_intent)

    return ((name, call_on(network.tag)) for name, network in cpu_contest.networks(model))


def _peers(model: TaggerModel, length: int) -> Iterator[tuple[str, Call]]:
    if peers.installed("onnx"):
        from runtime.graphs.tagger import build

        for shape, unrolled in (("scan", None), ("unrolled", length)):
            floats = build(model, length=unrolled)
            if peers.installed("onnxruntime"):
                for kind, graph in (("float", floats), ("INT8", build(model, True, unrolled))):
                    yield f"ONNX Runtime {kind} {shape}", _on_table(peers.onnxruntime_call(graph, "pieces"))
            if peers.installed("openvino"):
                for precision in ("f32", "bf16"):
                    yield f"OpenVINO {precision} {shape}", _on_table(peers.openvino_call(floats, precision))
    if peers.installed("torch"):
        import torch

        from training.models.stack_propagation import StackPropagation

        forward = peers.torch_call(StackPropagation.from_model(model))
        yield "torch", lambda given: forward(torch.tensor(given.table)[:, None])


def _on_table(call: Call) -> Call:
    return lambda given: call(given.table)
