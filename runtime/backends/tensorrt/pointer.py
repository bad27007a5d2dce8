"""The pointer-generator: its BiGRU as an engine, then the fused decoder. The act CNN stays a fused kernel."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ...graphs import pointer_encoder
from ...graphs.typed import Precision
from ...inputs import MAX_TEXT_LENGTH
from ...kernels.cuda.layout import Pointer
from ...kernels.cuda.pointer_layout import DecoderPlan
from ...pointer.model import PointerModel
from ...pointer.network import Heard, PointerNetwork, Reading
from ..cuda.device import Cells, Device, open_gpu
from ..cuda.packing import padded_spans
from ..cuda.pointer_acts import Acts, acts_plan
from ..cuda.pointer_decoder import Decoder, decoder_plan, first_hypothesis, pack_decoder
from .buckets import Buckets, Shapes
from .building import Shape
from .engine import Engine


def shapes_for(model: PointerModel) -> Shapes:
    return Shapes(1, MAX_TEXT_LENGTH, 1)


class Network(PointerNetwork):
    build = staticmethod(pointer_encoder.build)

    def __init__(
        self,
        model: PointerModel,
        device: Device | None = None,
        precision: Precision = "int8",
        encoder: Callable[..., Any] = Engine,
    ) -> None:
        device = device or open_gpu()
        plan, shapes, graph = decoder_plan(model), shapes_for(model), self.build(model, precision).SerializeToString()
        with device:
            self.encoder = encoder(device, graph, shapes.profiles)
            device.load(acts_plan(model), plan)
            stage = partial(_Stage, device, plan, device.upload(pack_decoder(model, plan)), Acts(device, model))
        self._buckets = Buckets(device, self.encoder, shapes, stage)

    def read(self, turn: Heard) -> Reading:
        return self.read_batch([turn])[0]

    def read_batch(self, turns: Sequence[Heard]) -> list[Reading]:
        sentences = list(map(first_hypothesis, turns))
        return self._buckets.run([ids[:, None] for ids in sentences], list(zip(turns, sentences, strict=True)))


class _Stage:
    def __init__(self, device: Device, plan: DecoderPlan, weights: Pointer, acts: Acts, shape: Shape) -> None:
        self._blocks, self._rows, _ = shape
        self._acts, self._decoder, self._turns = acts, Decoder(device, plan, weights), 0
        self._decoder.reserve(self._blocks, self._blocks * self._rows)
        self.inputs = self._decoder.inputs

    def ask(self, requests: Sequence[tuple[Heard, Cells]]) -> None:
        turns, sentences = zip(*requests, strict=True)
        self._turns = len(turns)
        self._acts.launch(turns)  # ahead of the CUDA graph, since its buffers grow with the n-best lists
        self._decoder.ask(padded_spans(list(map(len, sentences)), self._blocks, self._rows), sentences)

    def launch(self) -> None:
        self._decoder.launch(self._blocks)

    def answers(self) -> list[Reading]:
        return self._decoder.answers(self._acts.scores(self._turns))

    def free(self) -> None:
        self._decoder.free()
