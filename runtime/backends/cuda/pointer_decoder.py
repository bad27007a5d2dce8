"""The host's side of the pointer-generator's fused decoder. Any encoder may fill its `inputs`."""

from collections.abc import Sequence

import numpy as np

from ...kernels.cuda.layout import SPAN_CELLS, Pointer
from ...kernels.cuda.pointer_layout import DecoderPlan, plan_decoder
from ...pointer.model import PointerModel
from ...pointer.network import END, SEPARATOR, Heard, Reading
from .device import Buffer, Cells, Device
from .packing import Image, Span, span_cells


def decoder_plan(model: PointerModel) -> DecoderPlan:
    sizes, counts = model.sizes, model.counts
    return plan_decoder(
        embedding=sizes.embedding_size,
        states=2 * sizes.encoder_size,
        size=sizes.decoder_size,
        filters=sizes.slot_filters,
        words=counts.words,
        generated=counts.generated,
        slots=counts.slots,
        steps=model.steps,
        end=END,
        separator=SEPARATOR,
    )


def pack_decoder(model: PointerModel, plan: DecoderPlan) -> Cells:
    at, int8, floats = plan.weights, model.weights.int8, model.weights.floats
    image = Image(at.cells)
    image.put_table(at.embedding, int8("embedding"))
    for matrix, name in (
        (at.from_input, "decoder.input"),
        (at.from_context, "decoder.context"),
        (at.recurrent, "decoder.recurrent"),
        (at.query, "attention.query"),
        (at.generator_state, "generator.state"),
        (at.generator_context, "generator.context"),
        (at.filters, "slots.filters"),
        (at.sentence, "slots.sentence"),
        (at.value, "slots.value"),
    ):
        image.put_matrix(matrix, int8(name))
    for offset, *names in (
        (at.input_bias, "decoder.input_bias"),
        (at.recurrent_bias, "decoder.recurrent_bias"),
        (at.attention, "attention.weight"),
        (at.generator_bias, "generator.bias"),
        (at.gate, "gate.state", "gate.context", "gate.input", "gate.bias"),
        (at.filter_bias, "slots.filter_bias"),
        (at.slot_bias, "slots.bias"),
    ):
        image.put(offset, *map(floats, names))
    return image.cells


def first_hypothesis(turn: Heard) -> Cells:
    ids = np.frombuffer(turn.words, np.int32)[1:]
    return ids[: (ids == END).argmax()]


class Decoder:
    """The buffers of one launch. `weights` is the uploaded `pack_decoder`."""

    def __init__(self, device: Device, plan: DecoderPlan, weights: Pointer) -> None:
        self._device, self._plan, self._weights = device, plan, weights
        self.spans, self.heard, self._completes, self._answers = (Buffer(device, mapped=True) for _ in range(4))
        self._states, self._keys, self._starts, self._work = (Buffer(device) for _ in range(4))

    @property
    def inputs(self) -> dict[str, Pointer]:
        buffers = {"states": self._states, "keys": self._keys, "start": self._starts, "complete": self._completes}
        return {name: buffer.pointer for name, buffer in buffers.items()}

    def reserve(self, turns: int, rows: int) -> None:
        plan, work, size = self._plan, self._plan.work, self._plan.weights.query.rows
        self.spans.reserve(turns * SPAN_CELLS)
        self.heard.reserve(rows)
        self._completes.reserve(turns)
        self._answers.reserve(turns * plan.answer.cells)
        self._states.reserve(rows * plan.weights.from_context.columns)
        self._keys.reserve(rows * size)
        self._starts.reserve(turns * size)
        self._work.reserve(turns * work.fixed_cells + (rows + turns * work.spare_rows) * work.row_cells)

    def free(self) -> None:
        for buffer in (*self._launched(), self._completes):
            buffer.free()

    def ask(self, spans: Sequence[Span], sentences: Sequence[Cells]) -> None:
        """A span for each block of the launch. Those past the last sentence have no words, and are skipped."""
        self.spans.write(span_cells(spans))
        for (first, words), sentence in zip(spans, sentences, strict=False):
            self.heard.cells[first : first + words] = sentence

    def launch(self, blocks: int) -> None:
        self._device.launch(self._plan, blocks, self._weights, *[buffer.pointer for buffer in self._launched()])

    def answers(self, scores: Sequence[Sequence[float]]) -> list[Reading]:
        """After the wait. `scores` are the act CNN's, for each turn."""
        at, slots = self._plan.answer, self._plan.weights.value.rows
        ints, floats = self._answers.read(len(scores) * at.cells)
        readings = []
        for index, (row, complete) in enumerate(zip(scores, self._completes.read(len(scores))[1], strict=True)):
            base = index * at.cells
            tokens, values = ints[base : base + 2]
            places = range(base + at.slots, base + at.slots + values * slots, slots)
            readings.append(
                Reading(
                    row,
                    ints[base + at.tokens : base + at.tokens + tokens],
                    floats[base + at.probabilities : base + at.probabilities + tokens],
                    [floats[place : place + slots] for place in places],
                    complete,
                )
            )
        return readings

    def _launched(self) -> tuple[Buffer, ...]:
        return self.spans, self.heard, self._states, self._keys, self._starts, self._work, self._answers
