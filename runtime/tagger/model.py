"""A tagger's file, checked: sizes, labels and weights. docs/model-file.md describes the tensors."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import ModelError
from ..model_file import ModelFile
from ..values import Values
from ..vocabulary import Vocabulary
from ..weights import LARGEST_WEIGHT, Floats, Shapes, Weights
from .calibration import Calibration
from .doubts import Doubts
from .names import Names
from .network import TaggerNetwork
from .parser import TaggerParser
from .transformer import TransformerSizes

OUTSIDE = "O"
NO_INTENT = ""  # the last intent, if the model has it: other subjects, and words that join commands
BARRED = -LARGEST_WEIGHT  # the score of a move that must not be made
MAX_LABELS = 4096


class Sizes(NamedTuple):
    embedding_size: int
    encoder_size: int  # each direction
    attention_size: int
    decoder_size: int


class Moves(NamedTuple):
    """The scores of a path of tags, with illegal BIO moves barred."""

    first: Floats
    between: Floats  # (from, to)
    last: Floats


class TaggerModel:
    def __init__(self, file: ModelFile) -> None:
        self.file = file
        self.transformer = _transformer(file)
        self.kind = "transformer" if self.transformer else "tagger"
        unused = ("encoder_size", "attention_size") if self.transformer else ()
        self.sizes = Sizes(*(0 if size in unused else file.size(size) for size in Sizes._fields))
        self.intents, self.tags = file.names("intents"), file.names("tags")
        if max(len(self.intents), len(self.tags)) > MAX_LABELS:
            raise ModelError(f"it has more than {MAX_LABELS} intents or tags")
        self.openers = openers(self.tags)
        self.vocabulary = Vocabulary(file.word_list("vocabulary"))
        # The embedding's last rows. They are added to a word's vector, where its pieces are averaged.
        self.features = file.names("features") if file.description.get("features") else ()
        self.joiners, self.first_words = (
            frozenset(file.names(key) if file.description.get(key) else ()) for key in ("joiners", "first_words")
        )
        self.values = Values.read(file)
        self.slots = tuple(tag[2:] for tag in self.tags if tag.startswith("B-"))
        self.names = Names.from_stored(file.description.get("names", ()), self.slots)
        self.doubts = Doubts.from_stored(file.description.get("doubts", {}))
        if NO_INTENT in self.intents[:-1] or self.intents == (NO_INTENT,):
            raise ModelError("an intent has no name")
        self.rejects = self.intents[-1] == NO_INTENT
        self.calibration = Calibration(*(file.number(f"odds_{part}", 0.01, 10, 1) for part in Calibration._fields))
        self.threshold = file.number("threshold", 0, 1)
        # 1: the words' votes choose the intent and confidence breaks ties. 0: confidence alone.
        self.vote_weight = file.number("vote_weight", 0, 1)
        rows, labels = len(self.vocabulary) + len(self.features), (len(self.intents), len(self.tags))
        self.weights = Weights(file.tensors, *shapes(self.sizes, rows, *labels, self.transformer))

    def parser(self, network: TaggerNetwork, threshold: float) -> TaggerParser:
        return TaggerParser(self, network, threshold)

    @cached_property
    def moves(self) -> Moves:
        first, between = bars(self.tags)
        floats = self.weights.floats
        return Moves(floats("crf.first") + first, floats("crf.between") + between, floats("crf.last"))


def _transformer(file: ModelFile) -> TransformerSizes | None:
    if "layers" not in file.description:
        return None
    sizes = TransformerSizes(file.size("layers", 48), file.size("heads", 64), file.size("inner_size", 16_384))
    if file.size("embedding_size") % sizes.heads:
        raise ModelError("its 'heads' do not divide its 'embedding_size'")
    return sizes


def shapes(
    sizes: Sizes, pieces: int, intents: int, tags: int, transformer: TransformerSizes | None = None
) -> tuple[Shapes, Shapes]:
    """Of the matrices, and of the other tensors."""
    embedding, encoder, attention, decoder = sizes
    gates = 4 * decoder
    matrices, others = map(dict, transformer.shapes(embedding) if transformer else _self_attentive_shapes(sizes))
    encoded = {"states": embedding} if transformer else {"states": 2 * encoder, "context": attention}
    matrices |= {"embedding": (pieces, embedding), "slot.intent": (gates, intents)}
    others |= {
        "complete.weight": (embedding if transformer else encoder,),
        "complete.bias": (1,),
        "crf.first": (tags,),
        "crf.between": (tags, tags),
        "crf.last": (tags,),
        "crf.by_intent": (intents, tags),
    }
    for name, labels in (("intent", intents), ("slot", tags)):
        matrices |= {f"{name}.{part}": (gates, width) for part, width in encoded.items()}
        matrices[f"{name}.feedback"] = (gates, labels)
        matrices[f"{name}.recurrent"] = (gates, decoder)
        matrices[f"{name}.output"] = (labels, decoder)
        others[f"{name}.bias"] = (gates,)
        others[f"{name}.output_bias"] = (labels,)
    return matrices, others


def _self_attentive_shapes(sizes: Sizes) -> tuple[Shapes, Shapes]:
    embedding, encoder, attention, _ = sizes
    matrices = {"attention.query": (embedding, embedding), "attention.value": (attention, embedding)}
    for direction in ("forward", "backward"):
        matrices[f"{direction}.input"] = (4 * encoder, embedding)
        matrices[f"{direction}.recurrent"] = (4 * encoder, encoder)
    return matrices, {"forward.bias": (4 * encoder,), "backward.bias": (4 * encoder,)}


def openers(tags: Sequence[str]) -> dict[int, int]:
    """For each `I-` tag, the `B-` tag of its slot."""
    index = {tag: position for position, tag in enumerate(tags)}
    if tags[0] != OUTSIDE:
        raise ModelError(f"its first tag is {tags[0]!r}; expected {OUTSIDE!r}")
    for tag in tags[1:]:
        if tag[:2] not in ("B-", "I-") or f"B-{tag[2:]}" not in index:
            raise ModelError(f"its tag {tag!r} is neither a B- tag nor an I- tag that has one")
    return {position: index[f"B-{tag[2:]}"] for tag, position in index.items() if tag.startswith("I-")}


def bars(tags: Sequence[str]) -> tuple[Floats, Floats]:
    """`BARRED` for the first tags, and the (from, to) moves, that would enter a slot in its middle."""
    first, between = np.zeros(len(tags), np.float32), np.zeros((len(tags), len(tags)), np.float32)
    for inside, opener in openers(tags).items():
        first[inside] = between[:, inside] = BARRED
        between[[opener, inside], inside] = 0
    return first, between
