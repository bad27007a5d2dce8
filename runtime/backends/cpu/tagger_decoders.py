"""The host's side of the tagger's fused decoders: their packed weights, and the memory that a call writes."""

from array import array
from functools import partial

import numpy as np

from ...kernels.cpu.layout import ABSENT, PANEL, Rows
from ...kernels.cpu.tagger_layout import Decoder, Decoders, DecoderSpace, Paths
from ...tagger.model import TaggerModel
from ...tagger.network import Tagging
from ...weights import Quantised
from . import memory
from .memory import aligned, blank_rows, pad_outputs, pad_parts, padded, zeros


class Answers:
    """Room for decoding `words` words."""

    def __init__(self, decoders: Decoders, words: int) -> None:
        intents, tags, state = decoders.intent.output.outputs, decoders.slot.output.outputs, 2 * decoders.intent.size
        self._count = decoders.intent.labels
        # Python arrays, as slicing one is the quickest copy there is.
        self.confidences, self._probabilities = array("f", [0]) * (intents + 1), array("f", [0]) * words
        self._tags, self._votes = array("i", [0]) * words, array("i", [0]) * words
        self.space = DecoderSpace(
            cells=zeros(state),
            hidden=zeros(state),
            states=zeros(state, dtype=np.int8),
            intent_logits=zeros(intents),
            intent_probabilities=zeros(intents),
            support=zeros(max(intents, tags)),
            tag_scores=blank_rows(words, tags),
            tag_probabilities=blank_rows(words, tags),
            confidences=np.frombuffer(self.confidences, np.float32),
            tags=np.frombuffer(self._tags, np.int32),
            chosen_probabilities=np.frombuffer(self._probabilities, np.float32),
            votes=np.frombuffer(self._votes, np.int32),
        )

    def read(self, intent: int, words: int) -> Tagging:
        confidences, count = self.confidences, self._count
        tags, probabilities = self._tags[:words], self._probabilities[:words]
        return intent, confidences[:count], tags, probabilities, confidences[count], self._votes[:words]


class DecoderPacker:
    """`zero` is the target's byte for an activation of 0."""

    def __init__(self, model: TaggerModel, zero: int) -> None:
        self._model, self._matrix = model, partial(memory.matrix, zero)
        self._floats, self._int8 = model.weights.floats, model.weights.int8

    def decoders(self) -> Decoders:
        return Decoders(
            intent=self._decoder("intent", len(self._model.intents)),
            slot=self._decoder("slot", len(self._model.tags)),
            slot_from_intent=self._additions("slot.intent"),
            vote_weight=np.array([self._model.vote_weight], np.float32),
            paths=self._paths(),
        )

    def _decoder(self, name: str, labels: int) -> Decoder:
        return Decoder(
            size=padded(self._model.sizes.decoder_size),
            labels=labels,
            recurrent=self._matrix(self._gates(f"{name}.recurrent")),
            feedback=self._additions(f"{name}.feedback"),
            output=self._matrix(self._int8(f"{name}.output")),
            output_bias=aligned(self._floats(f"{name}.output_bias"), PANEL, ABSENT),
        )

    def _paths(self) -> Paths:
        first, between, last = self._model.moves
        openers = self._model.openers
        inside = np.array(list(openers.items()), np.int32).reshape(-1, 2)
        return Paths(
            first=aligned(first),
            last=aligned(last),
            out_of=memory.rows(between),
            into=memory.rows(between.T),
            by_intent=memory.rows(self._floats("crf.by_intent")),
            spread=np.ptp(np.delete(between, list(openers), 1), axis=0).max(keepdims=True),
            inside_count=len(openers),
            inside=inside,
            inside_moves=between[inside, inside[:, :1]],
        )

    def _gates(self, name: str) -> Quantised:
        return pad_outputs(self._int8(name), 4)

    def _additions(self, name: str) -> Rows:
        return memory.rows(pad_parts(self._floats(name), 4).T)
