"""The host's side of the tagger's fused decoder. Any encoder may fill its `gates` and `completes`."""

from collections.abc import Sequence

import numpy as np

from ...kernels.cuda.layout import ABSENT, SPAN_CELLS, Pointer
from ...kernels.cuda.tagger_layout import LABEL_CELLS, TEAM, DecoderPlan, plan_decoder
from ...tagger.model import TaggerModel
from ...tagger.network import Tagging
from .device import Buffer, Cells, Device
from .packing import Image, Span, span_cells


def decoder_plan(model: TaggerModel) -> DecoderPlan:
    return plan_decoder(model.sizes.decoder_size, len(model.intents), len(model.tags))


def pack_decoder(model: TaggerModel, plan: DecoderPlan) -> Cells:
    at, int8, floats = plan.weights, model.weights.int8, model.weights.floats
    image, from_tags = Image(at.cells), int8("slot.feedback")
    image.put_matrix(at.recurrent, int8("intent.recurrent"), int8("slot.recurrent"))
    image.put_matrix(at.from_intents, int8("intent.feedback"), int8("slot.intent"))
    image.put_matrix(at.from_tags, (np.zeros_like(from_tags[0]), np.zeros_like(from_tags[1])), from_tags)
    image.put_matrix(at.output, int8("intent.output"), int8("slot.output"))
    image.put(at.output_bias, floats("intent.output_bias"), floats("slot.output_bias"))
    image.put(at.vote_weight, np.array([model.vote_weight], np.float32))
    first, between, last = model.moves
    between = np.pad(between, ((0, -plan.tags % TEAM), (0, 0)), constant_values=ABSENT)
    image.put(at.between, between.reshape(-1, TEAM, plan.tags).transpose(0, 2, 1))
    image.put(at.first, first)
    image.put(at.last, last)
    image.put(at.by_intent, floats("crf.by_intent"))
    return image.cells


class Decoder:
    """The buffers of one launch. `weights` is the uploaded `pack_decoder`."""

    def __init__(self, device: Device, plan: DecoderPlan, weights: Pointer) -> None:
        self._device, self._plan, self._weights = device, plan, weights
        self._request, self.completes, self._choices, self._labels = (Buffer(device, mapped=True) for _ in range(4))
        self.gates, self._work = Buffer(device), Buffer(device)

    def reserve(self, sentences: int, rows: int) -> None:
        plan = self._plan
        self._request.reserve(plan.spans + sentences * SPAN_CELLS)
        self.completes.reserve(sentences)
        self._choices.reserve(sentences * plan.choice_cells)
        self._labels.reserve(rows * LABEL_CELLS)
        self.gates.reserve(rows * 8 * plan.size)
        self._work.reserve(rows * plan.work.cells)

    def free(self) -> None:
        for buffer in (self._request, self.completes, self._choices, self._labels, self.gates, self._work):
            buffer.free()

    def ask(self, spans: Sequence[Span], allowed: bytes) -> None:
        """A span for each block of the launch. One with no words is skipped."""
        self._request.write(allowed.ljust(4 * self._plan.spans, b"\0") + span_cells(spans))

    def launch(self, blocks: int) -> None:
        buffers = self._request, self.gates, self._work, self._choices, self._labels
        self._device.launch(self._plan, blocks, self._weights, *[buffer.pointer for buffer in buffers])

    def answers(self, spans: Sequence[Span]) -> list[Tagging]:
        """After the wait."""
        cells = self._plan.choice_cells
        intents, confidences = self._choices.read(len(spans) * cells)
        labels, probabilities = self._labels.read(sum(spans[-1]) * LABEL_CELLS)
        completes = self.completes.read(len(spans))[1]
        taggings: list[Tagging] = []
        for index, (first, words) in enumerate(spans):
            start, end = first * LABEL_CELLS, (first + words) * LABEL_CELLS
            taggings.append(
                (
                    intents[index * cells],
                    confidences[index * cells + 1 : (index + 1) * cells],
                    labels[start:end:LABEL_CELLS],
                    probabilities[start + 1 : end : LABEL_CELLS],
                    completes[index],
                    labels[start + 2 : end : LABEL_CELLS],
                )
            )
        return taggings
