"""Pointer-generators with random weights, at any size."""

from dataclasses import replace

import numpy as np

from runtime.model_file import ModelFile, pack_word_list
from runtime.pointer.labels import Labels
from runtime.pointer.model import PointerModel, Sizes, count, shapes
from runtime.pointer.network import END, MARKS, SEPARATOR


def random_pointer(
    act_embedding=20,
    act_filters=24,
    act_hidden=18,
    embedding=14,
    encoder=12,
    decoder=10,
    slot_filters=9,
    words=30,
    generated=8,
    acts=5,
    slots=3,
    steps=8,
    seed=0,
) -> ModelFile:
    """An INT8 model file. Its words are w0, w1, …; the generator has the marks and `generated` of them."""
    rng = np.random.default_rng(seed)
    sizes = Sizes(act_embedding, act_filters, act_hidden, embedding, encoder, decoder, slot_filters)
    vocabulary = [*MARKS, *(f"w{index}" for index in range(max(words, generated)))]
    pairs = [("act0", f"slot{index}") for index in range(slots)]
    triples = [(f"act{index}", None, None) for index in range(acts)] + [(*pair, "w1") for pair in pairs[:1]]
    labels = Labels(triples, pairs, {slot: ["w1"] for _, slot in pairs[:1]})
    features = [(f"system{index}", None) for index in range(4)]
    counts = count(len(vocabulary), len(MARKS) + generated, features, labels)
    matrices, others = shapes(sizes, counts)
    tensors = {name: rng.standard_normal(shape) / np.sqrt(shape[1]) for name, shape in matrices.items()}
    tensors |= {name: rng.standard_normal(shape) / 3 for name, shape in others.items()}
    # Large enough that each part of the network sways the answer.
    for name in ("embedding", "acts.embedding", "acts.context"):
        tensors[name] *= np.sqrt(tensors[name].shape[1])
    for name in ("generator.state", "generator.context", "attention.key", "attention.query"):
        tensors[name] *= 2
    for name, gain in {
        "attention.weight": 8,
        "complete.weight": 4,
        "gate.context": 3,
        "gate.state": 3,
        "gate.input": 2,
    }.items():
        tensors[name] *= gain / np.sqrt(len(tensors[name]))
    tensors["decoder.input"] *= 2.5
    tensors["gate.bias"] += 1
    tensors["generator.bias"][[END, SEPARATOR]] = np.log(counts.generated) * 0.55  # so that values close
    description = sizes._asdict() | {
        "triples": triples,
        "pairs": pairs,
        "slot_values": labels.values,
        "features": features,
        "generated": counts.generated,
        "steps": steps,
        "hypotheses": 100,
        "sharpness": 0.5,
        "act_cut": 0.5,
        "copy_cut": 0,
        "whole": 0,
        "threshold": 0,
    }
    floats = {name: tensor.astype(np.float32) for name, tensor in tensors.items()}
    file = ModelFile("pointer", description, floats | {"vocabulary": pack_word_list(vocabulary)})
    return replace(file, tensors=PointerModel(file).weights.quantised())


def random_words(count, seed=0):
    """Drawn from a few, so that some repeat. Those from x0 to x2 are unknown."""
    rng = np.random.default_rng(seed)
    pool = [*(f"w{index}" for index in rng.integers(0, 30, 2 + count // 2)), "x0", "x1", "x2"]
    return tuple(map(str, rng.choice(pool, count)))


def random_turn(model, words, hypotheses=1, seed=0):
    """A network's input. The first hypothesis has `words` words; the others have up to two more."""
    rng = np.random.default_rng(seed)
    lengths = [words, *rng.integers(1, words + 3, hypotheses - 1)]
    sentences = list(dict.fromkeys(random_words(length, [seed, index]) for index, length in enumerate(lengths)))
    weights = dict(zip(sentences, rng.dirichlet(np.ones(len(sentences))), strict=True))
    features = rng.permutation(model.counts.features)[: rng.integers(0, 4)]
    return model.encoder.encode(weights, features.tolist())[0]
