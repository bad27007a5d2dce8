"""The tagger on a GPU: the whole network, and the fused decoder alone."""

import math
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any, NamedTuple, get_args

import numpy as np

from runtime.backends import open_network
from runtime.backends.cuda.device import Buffer, Cells, Device, open_gpu
from runtime.backends.cuda.packing import end_to_end
from runtime.backends.cuda.tagger_decoder import Decoder, decoder_plan, pack_decoder
from runtime.backends.tensorrt.buckets import Encoder, Enqueue
from runtime.backends.tensorrt.building import Profile, Shape
from runtime.backends.tensorrt.engine import Engine
from runtime.graphs.typed import Precision
from runtime.tagger.model import TaggerModel
from runtime.vocabulary import piece_table
from runtime.weights import Floats

from .gpu_contest import BATCHES, WORDS, batches, contest, optional
from .gpu_peers import TorchTagger, whole_graph
from .gpu_torch import torch_calls, torch_on_gpu
from .timing import Call, Table


class Input(NamedTuple):
    """One batch, made ready for each contender outside the timed call."""

    encoded: list[tuple[bytes, int]]
    table: Cells  # (sentences, words, width)


def tables(model: TaggerModel, sentences: list[str], calls: int) -> list[Table]:
    whole = Table(f"the network alone at {WORDS} words, host to host, µs for the whole batch")
    loop = Table(f"both decoders at {WORDS} words, from gates on the GPU to answers on the host, µs")
    ours = dict(_backends(model, whole))
    for size in BATCHES:
        inputs = inputs_for(model, batches(sentences, size, calls))
        theirs: dict[str, Call] = {}
        with optional(whole, "the whole model in TensorRT"):
            theirs.update(_tensorrt_peers(model, inputs[0].table.shape))
        with optional(whole, "torch"):
            torch, peer = torch_on_gpu(), TorchTagger(model, "cuda")
            theirs |= {name: _on_table(call) for name, call in torch_calls(peer, inputs[0].table).items()}
            with torch.no_grad():
                gates = peer.gates(torch.tensor(inputs[0].table, device="cuda")).contiguous()
            fused = {"fused decoder": decoder_call(model, open_gpu(), gates.cpu().numpy())}
            contest(loop, size, fused, torch_calls(peer.decode, gates), inputs, confidences)
        contest(whole, size, ours, theirs, inputs, confidences)
    return [whole, loop]


def inputs_for(model: TaggerModel, given: Sequence[list[list[str]]]) -> list[Input]:
    """All of one shape, as a CUDA graph needs."""
    encoded = [list(map(model.vocabulary.encode, batch)) for batch in given]
    size, words = len(given[0]), len(given[0][0])
    table = piece_table(b"".join(map(b"".join, encoded)), len(given) * size * words)
    return [
        Input([(sentence, words) for sentence in batch], rows)
        for batch, rows in zip(encoded, table.reshape(len(given), size, words, -1), strict=True)
    ]


def confidences(answer: Any) -> Any:
    """From a backend's taggings, or a peer's outputs."""
    return [tagging[1] for tagging in answer] if isinstance(answer, list) else answer[0]


def decoder_call(model: TaggerModel, device: Device, gates: Floats) -> Call:
    (size, words, _), plan, allowed = gates.shape, decoder_plan(model), bytes([1]) * len(model.intents)
    spans = end_to_end([words] * size)
    with device:
        device.load(plan)
        decoder = Decoder(device, plan, device.upload(pack_decoder(model, plan)))
        decoder.reserve(size, size * words)
        decoder.gates.pointer = device.upload(gates.ravel().view(np.int32))

    def call(_: object) -> object:
        with device:
            decoder.ask(spans, allowed)
            decoder.launch(size)
            device.wait()
            return decoder.answers(spans)

    return call


def engine_calls(model: TaggerModel, device: Device, engine: Encoder, shape: Shape) -> tuple[Call, Call]:
    """A `whole_graph` enqueued, and replayed from a CUDA graph. They use mapped memory, as the backends do."""
    shapes = {
        "pieces": shape,
        "complete": shape[:1],
        "decoders/intents": (shape[0], len(model.intents)),
        "decoders/tags": shape[:2],
    }
    buffers = {name: Buffer(device, mapped=True) for name in shapes}
    with device:
        for name, buffer in buffers.items():
            buffer.reserve(math.prod(shapes[name]))
        enqueue = engine.bind(0, shape, {name: buffer.pointer for name, buffer in buffers.items()}, Buffer(device))
        enqueue()
        device.wait()
        replay = engine.replayer(enqueue)
    table, _, intents, tags = (buffers[name].cells[: math.prod(size)].reshape(size) for name, size in shapes.items())

    def call_with(run: Enqueue) -> Call:
        def call(given: Input) -> object:
            with device:
                table[:] = given.table
                run()
                device.wait()
                return intents.view(np.float32).copy(), tags.copy()

        return call

    return call_with(enqueue), call_with(replay)


def _backends(model: TaggerModel, table: Table) -> Iterator[tuple[str, Call]]:
    allowed = bytes([1]) * len(model.intents)

    def call_on(network: Any) -> Call:
        return lambda given: network.tag_batch(given.encoded, allowed)

    for name in ("cpu", "cuda"):
        with optional(table, name):
            yield name, call_on(open_network(name, model)[1])
    with optional(table, "tensorrt"):
        for precision in get_args(Precision):
            yield f"tensorrt {precision}", call_on(_tensorrt(model)(model, precision=precision))


def _tensorrt_peers(model: TaggerModel, shape: Shape) -> Iterator[tuple[str, Call]]:
    """An engine for just this shape."""
    for precision in get_args(Precision):
        gpu, graph = open_gpu(), whole_graph(model, _tensorrt(model).build(model, precision), *shape[:2])
        with gpu:
            engine = Engine(gpu, graph.SerializeToString(), [Profile(shape, shape, shape)])
        name = f"all in TensorRT, {precision}"
        yield from zip((name, f"{name}, CUDA graph"), engine_calls(model, gpu, engine, shape), strict=True)


def _tensorrt(model: TaggerModel) -> Any:
    return import_module(f"runtime.backends.tensorrt.{model.kind}").Network


def _on_table(call: Call) -> Call:
    return lambda given: call(given.table)
