"""The pointer-generator on a GPU."""

from typing import Any

import numpy as np

from runtime.backends import open_network
from runtime.pointer.encoding import spell
from runtime.pointer.model import PointerModel
from runtime.pointer.network import Heard

from .gpu_contest import BATCHES, WORDS, batches, contest, optional
from .gpu_torch import torch_on_gpu
from .timing import Call, Table


def tables(model: PointerModel, sentences: list[str], calls: int) -> list[Table]:
    table = Table(f"the network alone at {WORDS} words, host to host, µs for the whole batch")
    table.notes.append("The loop's length depends on its tokens, so no peer here runs it in a CUDA graph.")
    ours: dict[str, Call] = {}
    theirs: dict[str, Call] = {}
    for name in ("cpu", "cuda", "tensorrt"):
        with optional(table, name):
            ours[name] = open_network(name, model)[1].read_batch
    with optional(table, "torch"):
        theirs["torch"] = _torch_call(model)
    for size in BATCHES:
        inputs = [[_turn(model, words) for words in batch] for batch in batches(sentences, size, calls)]
        contest(table, size, ours, theirs, inputs, _act_probabilities)
    return [table]


def _turn(model: PointerModel, words: list[str]) -> Heard:
    return model.encoder.encode({spell(" ".join(words)): 1.0}, model.encoder.feature_ids((), lone=True))[0]


def _act_probabilities(readings: Any) -> Any:
    return (1 + np.tanh(np.array([reading.scores for reading in readings]) / 2)) / 2


def _torch_call(model: PointerModel) -> Call:
    torch = torch_on_gpu()
    from training.pointer.reference import Network

    network = Network(model)
    network.acts.cuda()
    network.pointer.cuda()

    def call(turns: list[Heard]) -> object:
        with torch.device("cuda"):
            return network.read_batch(turns)

    return call
