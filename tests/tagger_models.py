"""Taggers with random weights, at any size."""

from dataclasses import replace

import numpy as np

from runtime.model_file import ModelFile, pack_word_list
from runtime.tagger.model import BARRED, Sizes, TaggerModel, shapes
from runtime.tagger.transformer import TransformerSizes
from runtime.vocabulary import UNKNOWN_PIECE

PIECES = [UNKNOWN_PIECE, *"abcdefghijklmnop", *(f"##{letter}" for letter in "abcdefgh")]
FEATURES = ["number", "first", "second"]


def random_tagger(
    embedding=20, encoder=12, attention=10, decoder=9, intents=3, tags=6, crf=True, vote=False, seed=0, layers=0
) -> ModelFile:
    """An INT8 model file. Every second slot has an `I-` tag. With `layers`, its encoder is a transformer."""
    rng = np.random.default_rng(seed)
    sizes = Sizes(embedding, encoder, attention, decoder)
    names = ["O", *(f"{kind}-slot{slot}" for slot in range(tags) for kind in ("BI", "B")[slot % 2])][:tags]
    transformer = TransformerSizes(layers, heads=2, inner_size=30) if layers else None
    matrices, others = shapes(sizes, len(PIECES) + len(FEATURES), intents, tags, transformer)
    tensors = {name: rng.standard_normal(shape) / np.sqrt(shape[1]) for name, shape in matrices.items()}
    tensors |= {name: rng.standard_normal(shape) / 2 for name, shape in others.items()}
    # Large enough that each part of the network sways the answer.
    tensors["embedding"] *= np.sqrt(embedding)
    tensors["complete.weight"] *= 4 / np.sqrt(len(tensors["complete.weight"]))
    if not transformer:
        tensors["attention.query"] *= 2 / np.sqrt(embedding)
    for name in ("intent.feedback", "slot.feedback", "slot.intent"):
        tensors[name] *= np.sqrt(tensors[name].shape[1]) / 2  # any more, and the loop amplifies rounding
    for name in ("intent.output", "slot.output"):
        tensors[name] *= 4
    slot_of_tag = [0, *(1 + int(name[6:]) for name in names[1:])]
    barred_slots = np.hstack([np.zeros((intents, 1)), rng.random((intents, tags)) < 0.3])
    tensors["crf.by_intent"] = BARRED * barred_slots[:, slot_of_tag]
    if not crf:
        tensors |= {name: 0 * tensor for name, tensor in tensors.items() if name.startswith("crf.")}
    description = sizes._asdict() | {
        "intents": [f"intent{index}" for index in range(intents)],
        "tags": names,
        "features": FEATURES,
        "threshold": 0,
        "vote_weight": int(vote),
    }
    description |= transformer._asdict() if transformer else {}
    floats = {name: tensor.astype(np.float32) for name, tensor in tensors.items()}
    file = ModelFile("tagger", description, floats | {"vocabulary": pack_word_list(PIECES)})
    return replace(file, tensors=TaggerModel(file).weights.quantised())


def random_words(count, seed=0):
    """Words of one to three pieces; some are unknown."""
    rng = np.random.default_rng(seed)
    return [
        rng.choice(list("abcdefghijklmnopz")) + "".join(rng.choice(list("abcdefgh"), rng.choice([0, 0, 1, 2])))
        for _ in range(count)
    ]
