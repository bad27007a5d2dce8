"""The pointer-generator on the fused kernel: its weights packed once, and a workspace for each call in flight."""

from array import array
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...kernels.cpu.layout import ABSENT, LANES, PANEL, QuantisedRows, Rows
from ...kernels.cpu.pointer_layout import Acts, Decoder, Encoder, Filters, Pointer, Recurrence, Slots, Workspace
from ...kernels.cpu.targets import TARGETS
from ...pointer.model import DIRECTIONS, WIDTH, PointerModel
from ...pointer.network import Heard, PointerNetwork, Reading, value_places
from ...weights import Floats, Quantised, quantise
from . import library, memory
from .memory import (
    Record,
    aligned,
    blank_quantised_rows,
    blank_rows,
    pad_directions,
    pad_outputs,
    pad_parts,
    padded,
    zeros,
)
from .pool import Pool

USUAL_IDS = 256  # ten hypotheses of 24 words


class Network(PointerNetwork):
    def __init__(self, model: PointerModel) -> None:
        target = library.chosen_target()
        self._kernel = library.entry_point("read_turn", target)
        pointer = _Packer(model, TARGETS[target].zero).pointer()
        self._record, self._spaces = Record(pointer), Pool(partial(_Space, pointer), USUAL_IDS)
        self._outputs, self._slots = model.counts.outputs, model.counts.slots

    def read(self, turn: Heard) -> Reading:
        ids = len(turn.words) // 4
        space = self._spaces.take(ids)
        steps = self._kernel(self._record.address, space.address, *turn)
        tokens, probabilities, slots = space.tokens[:steps], space.probabilities, []
        if steps > 1:
            starts = range(0, len(value_places(tokens)) * space.slot_stride, space.slot_stride)
            slots = [space.slots[start : start + self._slots] for start in starts]
        reading = Reading(space.scores[: self._outputs], tokens, probabilities[1 : steps + 1], slots, probabilities[0])
        self._spaces.give_back(space, ids)
        return reading


class _Space(Record):
    def __init__(self, model: Pointer, ids: int) -> None:
        acts, encoder, decoder, slots = model.acts, model.encoder, model.decoder, model.slots
        rows, states = ids + decoder.steps, 2 * encoder.forward.size
        gates = max(decoder.from_input.outputs, encoder.forward.matrix.outputs)
        filters, state = max(acts.filters.size, slots.filters.size), max(states, decoder.start.outputs)
        self.slot_stride = slots.from_value.outputs
        # Python arrays, as slicing one is the quickest copy there is.
        self.scores = array("f", [0]) * acts.output.outputs
        self.tokens = array("i", [0]) * decoder.steps
        self.probabilities = array("f", [0]) * (1 + decoder.steps)
        self.slots = array("f", [0]) * (self.slot_stride * (1 + decoder.steps // 2))
        super().__init__(
            Workspace(
                places=zeros(model.words, dtype=np.int32),
                distinct=zeros(ids, dtype=np.int32),
                act_vectors=blank_quantised_rows(ids, acts.embedding.stride),
                taps=blank_rows(rows, WIDTH * filters),
                pool=zeros(filters),
                hidden=zeros(acts.hidden.outputs),
                quantised=blank_quantised_rows(1, max(filters, acts.hidden.outputs)),
                vectors=blank_quantised_rows(rows, model.embedding.stride),
                projected=blank_rows(ids, encoder.input.outputs),
                states=blank_rows(ids, states),
                quantised_states=blank_quantised_rows(ids, states),
                keys=blank_rows(ids, decoder.key.outputs),
                gates=zeros(gates),
                recurrent_gates=zeros(gates),
                state=zeros(state),
                quantised_state=zeros(state, dtype=np.int8),
                quantised_context=zeros(states, dtype=np.int8),
                query=zeros(decoder.query.outputs),
                attention=zeros(padded(ids)),
                logits=zeros(decoder.from_state.outputs),
                masses=zeros(padded(model.words + ids)),
                sentence_logits=zeros(self.slot_stride),
                scores=np.frombuffer(self.scores, np.float32),
                tokens=np.frombuffer(self.tokens, np.int32),
                probabilities=np.frombuffer(self.probabilities, np.float32),
                slots=Rows(np.frombuffer(self.slots, np.float32), self.slot_stride),
            )
        )


class _Packer:
    def __init__(self, model: PointerModel, zero: int) -> None:
        self._model, self._zero, self._matrix = model, zero, partial(memory.matrix, zero)
        self._floats, self._int8 = model.weights.floats, model.weights.int8

    def pointer(self) -> Pointer:
        counts = self._model.counts
        slots = Slots(
            labels=counts.slots,
            filters=self._filters("slots"),
            from_sentence=self._matrix(self._int8("slots.sentence")),
            from_value=self._matrix(self._int8("slots.value")),
            bias=aligned(self._floats("slots.bias"), PANEL, ABSENT),
        )
        return Pointer(counts.words, self._acts(), self._table("embedding"), self._encoder(), self._decoder(), slots)

    def _acts(self) -> Acts:
        return Acts(
            embedding=self._table("acts.embedding"),
            filters=self._filters("acts"),
            hidden=self._matrix(self._int8("acts.hidden")),
            hidden_bias=self._bias("acts.hidden_bias"),
            context=memory.rows(self._floats("acts.context")),
            output=self._matrix(self._int8("acts.output")),
            output_bias=self._bias("acts.output_bias"),
        )

    def _encoder(self) -> Encoder:
        projection = self._matrix(*(self._gates(f"{direction}.input") for direction in DIRECTIONS))
        biases = [pad_parts(self._floats(f"{direction}.input_bias"), 3) for direction in DIRECTIONS]
        return Encoder(
            input=projection,
            bias=memory.rows(np.concatenate(biases), PANEL),
            forward=self._recurrence("forward"),
            backward=self._recurrence("backward"),
            complete=np.concatenate([aligned(self._floats("complete.weight")), self._floats("complete.bias")]),
        )

    def _decoder(self) -> Decoder:
        floats, int8, matrix = self._floats, self._int8, self._matrix
        switch = {name: quantise(floats(f"gate.{name}")[None]) for name in ("input", "state", "context")}
        generator = {name: pad_outputs(int8(f"generator.{name}"), 1) for name in ("state", "context")}
        generator_bias = np.concatenate([aligned(floats("generator.bias"), LANES, ABSENT), floats("gate.bias")])
        return Decoder(
            steps=self._model.steps,
            start=matrix(pad_directions(int8("start"))),
            start_bias=self._bias("start.bias"),
            key=matrix(pad_directions(int8("attention.key"))),
            zeros=memory.rows(np.zeros_like(floats("attention.bias")), PANEL),
            key_bias=self._bias("attention.bias"),
            attention=self._bias("attention.weight"),
            query=matrix(int8("attention.query")),
            recurrence=self._recurrence("decoder"),
            from_input=matrix(self._gates("decoder.input"), switch["input"]),
            from_state=matrix(generator["state"], switch["state"]),
            from_context=matrix(pad_directions(generator["context"]), pad_directions(switch["context"])),
            input_bias=aligned(np.append(pad_parts(floats("decoder.input_bias"), 3), np.float32(0)), PANEL),
            generator_bias=aligned(generator_bias, PANEL),
            generated=self._model.counts.generated,
            feedback=matrix(pad_directions(self._gates("decoder.context"))),
        )

    def _recurrence(self, name: str) -> Recurrence:
        bias = pad_parts(self._floats(f"{name}.recurrent_bias"), 3)
        return Recurrence(len(bias) // 3, self._matrix(self._gates(f"{name}.recurrent")), aligned(bias, PANEL))

    def _filters(self, name: str) -> Filters:
        values, scales = pad_outputs(self._int8(f"{name}.filters"), 1, PANEL)
        bias = self._bias(f"{name}.filter_bias")
        taps = self._matrix(*((tap, scales) for tap in np.split(values, WIDTH, 1)))
        return Filters(len(bias), taps, memory.rows(np.pad(bias, len(bias))))

    def _table(self, name: str) -> QuantisedRows:
        values, scales = self._int8(name)
        shifted: NDArray[Any] = aligned(values).view(np.uint8) + np.uint8(self._zero)
        return QuantisedRows(shifted, shifted.shape[1], scales)

    def _bias(self, name: str) -> Floats:
        return aligned(self._floats(name), PANEL)

    def _gates(self, name: str) -> Quantised:
        return pad_outputs(self._int8(name), 3)
