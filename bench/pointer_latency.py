"""The pointer-generator's network alone: ids in; act scores, decoded tokens and slot types out."""

import random
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from runtime import model_file
from runtime.pointer import arrays
from runtime.pointer.encoding import Words, spell
from runtime.pointer.model import PointerModel
from runtime.pointer.network import Heard

from . import cpu_contest, peers
from .inputs import LENGTHS, WARM_UP_CALLS, of_length
from .timing import Call, Table, interleave

LIST_LENGTH = 10


class Input(NamedTuple):
    """One turn, made ready for each contender outside the timed call."""

    heard: Heard
    feed: dict[str, Any]


def tables(path: Path, sentences: list[str], calls: int) -> list[Table]:
    model, rng = PointerModel(model_file.load(path)), random.Random(0)
    real = rng.choices(list(filter(None, map(spell, sentences))), k=calls)
    cases = {
        f"{length}w": [[spell(" ".join(words))] for words in of_length(sentences, length, calls)] for length in LENGTHS
    }
    cases["real"] = [[sentence] for sentence in real]
    if model.hypotheses >= LIST_LENGTH:
        cases[f"{LIST_LENGTH}-best"] = [_as_list(sentence, real, rng) for sentence in real]
    table = Table("The network alone, one thread, µs")
    ours, theirs = dict(_kernels(model)), dict(_peers(model))
    for case, turns in cases.items():
        inputs = [_input(model, hypotheses) for hypotheses in turns]
        timings = interleave(ours | theirs, inputs, inputs[:WARM_UP_CALLS])
        table.add(case, timings)
        table.compare(case, timings, [cpu_contest.default()], theirs)
    return [table]


def _as_list(sentence: Words, others: Sequence[Words], rng: random.Random) -> list[Words]:
    """The sentence, then copies with one word changed or added."""
    rivals = [sentence]
    while len(rivals) < LIST_LENGTH:
        at = rng.randrange(len(sentence))
        rivals.append((*sentence[:at], rng.choice(rng.choice(others)), *sentence[at + rng.randrange(2) :]))
    return rivals


def _input(model: PointerModel, hypotheses: Sequence[Words]) -> Input:
    features = model.encoder.feature_ids((), lone=len(hypotheses) == 1)
    heard, _ = model.encoder.encode(dict.fromkeys(hypotheses, 1 / len(hypotheses)), features)
    return Input(heard, arrays.graph_inputs(heard))


def _kernels(model: PointerModel) -> Iterator[tuple[str, Call]]:
    def call_on(read: Call) -> Call:
        return lambda given: read(given.heard)

    return ((name, call_on(network.read)) for name, network in cpu_contest.networks(model))


def _peers(model: PointerModel) -> Iterator[tuple[str, Call]]:
    if peers.installed("onnx", "onnxruntime"):
        from runtime.backends.onnxruntime.pointer import OUTPUTS
        from runtime.backends.onnxruntime.session import open_session
        from runtime.graphs.pointer import build

        def call_on(int8: bool, cell_operator: bool) -> Call:
            run = open_session(build(model, int8, cell_operator)).run
            return lambda given: run(OUTPUTS, given.feed)

        for int8, cell_operator in product((False, True), repeat=2):
            name = f"ONNX Runtime {'INT8' if int8 else 'float'} {'GRU' if cell_operator else 'Gemm'}"
            yield name, call_on(int8, cell_operator)
    if peers.installed("torch"):
        from training.pointer.reference import Network

        read = peers.torch_call(Network(model).read)
        yield "torch", lambda given: read(given.heard)
