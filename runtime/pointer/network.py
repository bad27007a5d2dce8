"""What a backend implements for the pointer-generator. training/models/pointer_generator.py defines the arithmetic."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

# The first ids of every vocabulary. END is also the edge of a sentence, and the decoder's first input.
UNKNOWN, END, SEPARATOR = range(3)
MARKS = ("[UNK]", "[END]", "[SEP]")
STOP = -1
LONE = 0  # the context feature of a turn with only one hypothesis


class Heard(NamedTuple):
    """One turn, from `Encoder.encode`. It has at least one hypothesis, and each has at least one word.

    A word that the vocabulary lacks has an id past its end, the same wherever it repeats. In the first
    hypothesis such ids are below the vocabulary's size plus that hypothesis's length.
    """

    words: bytes  # int32: END, then each hypothesis's ids and END, then STOP. The pointer reads the first.
    weights: bytes  # float32, one for each hypothesis
    context: bytes  # int32: distinct rows of `acts.context`, then STOP


class Reading(NamedTuple):
    scores: Sequence[float]  # the act CNN's logits
    tokens: Sequence[int]  # the greedy choices, up to and including END; `steps` of them at most
    probabilities: Sequence[float]  # of each token, after the scatter-add
    # For each value, each slot's probability. A value is one or more words and the END or SEPARATOR after them.
    slots: Sequence[Sequence[float]]
    complete: float


class PointerNetwork(ABC):
    @abstractmethod
    def read(self, turn: Heard) -> Reading: ...

    def read_batch(self, turns: Sequence[Heard]) -> list[Reading]:
        return [self.read(turn) for turn in turns]


def value_places(tokens: Sequence[int]) -> list[slice]:
    """Where each value lies in `tokens`. One that the length bound cut short is not a value."""
    places, first = [], 0
    for position, token in enumerate(tokens):
        if token in (END, SEPARATOR):
            if position > first:
                places.append(slice(first, position))
            first = position + 1
    return places
