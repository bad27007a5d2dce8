"""One table of GPU contenders. Each one's answer is checked before it is timed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from runtime import BackendError

from .inputs import of_length
from .timing import Call, Table, interleave

BATCHES = (1, 10, 256)
WORDS = 12
FEWEST_CALLS = 20
TOLERANCE = 0.2  # in probability: more than rounding explains


def batches(sentences: list[str], size: int, calls: int) -> list[list[list[str]]]:
    count = max(min(calls, FEWEST_CALLS), calls // size)
    runs = of_length(sentences, WORDS, count * size)
    return [runs[start::count] for start in range(count)]


@contextmanager
def optional(table: Table, name: str) -> Iterator[None]:
    """A contender that can't run here leaves a note."""
    try:
        yield
    except (BackendError, RuntimeError) as error:  # the second is torch's
        if (note := f"Not timed: {name}. {error}") not in table.notes:
            table.notes.append(note)


def contest(
    table: Table,
    size: int,
    ours: Mapping[str, Call],
    theirs: Mapping[str, Call],
    inputs: Sequence[Any],
    probabilities: Callable[[Any], Any],
) -> None:
    """`probabilities` picks what to compare from a contender's answer. The first of `ours` is the reference."""
    contenders = {**ours, **theirs}
    expected = np.array(probabilities(next(iter(contenders.values()))(inputs[-1])))
    for name, call in list(contenders.items()):
        for given in (inputs[0], inputs[0], inputs[-1]):  # by the third call, any CUDA graph is in use
            answer = call(given)
        if not (error := np.abs(np.array(probabilities(answer)) - expected).max(1).mean()) <= TOLERANCE:
            table.notes.append(f"Not timed: {name} at a batch of {size}. Its answers are off by {error:.2f}.")
            del contenders[name]
    timings = interleave(contenders, inputs, inputs[:1])
    table.add(f"batch {size}", timings)
    table.compare(f"batch of {size}", timings, ours.keys() - {"cpu"}, theirs)
