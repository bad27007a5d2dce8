"""A pointer-generator's file, checked: sizes, labels and weights. docs/dialogue-acts.md describes the tensors."""

from collections.abc import Sequence
from types import UnionType
from typing import Any, NamedTuple

from ..errors import ModelError
from ..model_file import ModelFile
from ..values import Values
from ..weights import Shapes, Weights
from .encoding import Encoder, Feature
from .labels import Labels
from .network import MARKS, PointerNetwork
from .parser import PointerParser
from .selection import Cuts

MAX_LABELS = 4096
MAX_STEPS = 256
WIDTH = 3  # words under a filter
DIRECTIONS = ("forward", "backward")


class Sizes(NamedTuple):
    act_embedding_size: int
    act_filters: int
    act_hidden_size: int
    embedding_size: int
    encoder_size: int  # each direction
    decoder_size: int  # and the attention's
    slot_filters: int


class Counts(NamedTuple):
    words: int
    generated: int  # the generator's words are the vocabulary's first
    features: int  # with LONE
    outputs: int
    slots: int  # at least 1


class PointerModel:
    kind = "pointer"

    def __init__(self, file: ModelFile) -> None:
        self.file = file
        self.sizes = Sizes(*map(file.size, Sizes._fields))
        self.vocabulary = file.word_list("vocabulary")
        if self.vocabulary[: len(MARKS)] != MARKS:
            raise ModelError(f"its vocabulary does not begin with {', '.join(MARKS)}")
        self.features: Sequence[Feature] = _rows(file, "features", str, str | None)
        self.labels = _labels(file)
        self.intents, self.slots = self.labels.acts, self.labels.slots
        generated = int(file.number("generated", len(MARKS), len(self.vocabulary)))
        self.counts = count(len(self.vocabulary), generated, self.features, self.labels)
        self.steps = int(file.number("steps", 1, MAX_STEPS))  # the decoder's length bound
        self.hypotheses = file.size("hypotheses")  # how many it reads
        self.sharpness = file.number("sharpness", 0, 1)
        self.cuts = Cuts(file.number("act_cut", 0.001, 0.999), file.number("copy_cut", 0, 1), _flag(file, "whole"))
        self.threshold = file.number("threshold", 0, 1)
        self.values = Values.read(file)
        self.weights = Weights(file.tensors, *shapes(self.sizes, self.counts))
        self.encoder = Encoder(self.vocabulary, self.features)

    def parser(self, network: PointerNetwork, threshold: float) -> PointerParser:
        return PointerParser(self, network, threshold)


def count(words: int, generated: int, features: Sequence[Feature], labels: Labels) -> Counts:
    return Counts(words, generated, 1 + len(features), labels.outputs, max(1, len(labels.slots)))


def shapes(sizes: Sizes, counts: Counts) -> tuple[Shapes, Shapes]:
    """Of the matrices, and of the other tensors. GRU gates are in torch's order: reset, update, candidate."""
    act_embedding, act_filters, act_hidden, embedding, encoder, decoder, slot_filters = sizes
    states = 2 * encoder
    matrices: dict[str, tuple[int, ...]] = {
        "acts.embedding": (counts.words, act_embedding),
        "acts.filters": (act_filters, WIDTH * act_embedding),
        "acts.hidden": (act_hidden, act_filters),
        "acts.context": (counts.features, act_hidden),
        "acts.output": (counts.outputs, act_hidden),
        "embedding": (counts.words, embedding),
        "start": (decoder, states),
        "attention.key": (decoder, states),
        "attention.query": (decoder, decoder),
        "decoder.input": (3 * decoder, embedding),
        "decoder.context": (3 * decoder, states),
        "decoder.recurrent": (3 * decoder, decoder),
        "generator.state": (counts.generated, decoder),
        "generator.context": (counts.generated, states),
        "slots.filters": (slot_filters, WIDTH * embedding),
        "slots.sentence": (counts.slots, slot_filters),
        "slots.value": (counts.slots, slot_filters),
    }
    others: dict[str, tuple[int, ...]] = {
        "acts.filter_bias": (act_filters,),
        "acts.hidden_bias": (act_hidden,),
        "acts.output_bias": (counts.outputs,),
        "start.bias": (decoder,),
        "attention.bias": (decoder,),
        "attention.weight": (decoder,),
        "generator.bias": (counts.generated,),
        "gate.context": (states,),
        "gate.state": (decoder,),
        "gate.input": (embedding,),
        "gate.bias": (1,),
        "slots.filter_bias": (slot_filters,),
        "slots.bias": (counts.slots,),
        "complete.weight": (encoder,),
        "complete.bias": (1,),
    }
    for direction in DIRECTIONS:
        matrices[f"{direction}.input"] = (3 * encoder, embedding)
        matrices[f"{direction}.recurrent"] = (3 * encoder, encoder)
    for name, size in (("forward", encoder), ("backward", encoder), ("decoder", decoder)):
        others[f"{name}.input_bias"] = others[f"{name}.recurrent_bias"] = (3 * size,)
    return matrices, others


def _labels(file: ModelFile) -> Labels:
    triples, pairs = _rows(file, "triples", str, str | None, str | None), _rows(file, "pairs", str, str)
    if not triples and not pairs:
        raise ModelError("it has no labels")
    if not all(label[0] for label in (*triples, *pairs)):
        raise ModelError("one of its acts has no name")
    if not {(act, slot) for act, slot, value in triples if value is not None} <= set(pairs):
        raise ModelError("one of its triples has a value, but its act and slot are not among its pairs")
    values = file.description.get("slot_values")
    if not isinstance(values, dict) or not all(
        isinstance(listed, list) and set(map(type, listed)) <= {str} for listed in values.values()
    ):
        raise ModelError("its 'slot_values' does not give each slot a list of values")
    return Labels(triples, pairs, values)


def _rows(file: ModelFile, key: str, *kinds: type | UnionType) -> list[Any]:
    rows = file.description.get(key)
    if not isinstance(rows, list) or len(rows) > MAX_LABELS:
        raise ModelError(f"its {key!r} is not a list of at most {MAX_LABELS} entries")
    for row in rows:
        if not (isinstance(row, list | tuple) and len(row) == len(kinds) and all(map(isinstance, row, kinds))):
            raise ModelError(f"its {key!r} holds {row!r:.80}; expected {len(kinds)} names")
    return [tuple(row) for row in rows]


def _flag(file: ModelFile, key: str) -> bool:
    return bool(file.number(key, 0, 1))
