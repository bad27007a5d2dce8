"""Voting and Viterbi in NumPy, for networks that stop at the words' distributions (ONNX graphs, torch)."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..weights import Floats
from .model import BARRED, Moves, TaggerModel
from .network import Tagging


class Decoder:
    def __init__(self, model: TaggerModel) -> None:
        self._vote_weight = model.vote_weight
        self._moves = model.moves
        self._by_intent = model.weights.floats("crf.by_intent")
        self._scores_moves = any(model.weights.floats(f"crf.{part}").any() for part in Moves._fields)
        self._open_to = cache(self._tags_open_to)

    def decode(self, intents: Floats, slot_logs: Floats, complete: float, allowed: bytes) -> Tagging:
        """`intents` has probabilities and `slot_logs` log probabilities, a row for each word."""
        words, votes = len(intents), intents.argmax(1)
        support = confidences = np.add.reduce(intents) / words
        if self._vote_weight:
            support = support + self._vote_weight * np.bincount(votes, minlength=len(support))
        if 0 in allowed:
            support = np.where(np.frombuffer(allowed, bool), support, -1)
        intent = int(support.argmax())
        tags = self._best_path(slot_logs, intent)
        probabilities = np.exp(slot_logs[np.arange(words), tags])
        return intent, confidences.tolist(), tags.tolist(), probabilities.tolist(), complete, votes.tolist()

    def _best_path(self, slot_logs: Floats, intent: int) -> NDArray[np.intp]:
        if not self._scores_moves:
            greedy: NDArray[np.intp] = (slot_logs + self._by_intent[intent]).argmax(1)
            if not (self._moves.first[greedy[0]] or self._moves.between[greedy[:-1], greedy[1:]].any()):
                return greedy
        tags, bias, (first, between, last) = self._open_to(intent)
        scores = slot_logs[:, tags] + bias
        rows = list(scores)
        rows[0] += first
        for previous, current in zip(scores[:, :, None], rows[1:], strict=False):
            current += np.maximum.reduce(previous + between)
        path = [(rows.pop() + last).argmax()]
        for row in reversed(rows):
            path.append((row + between[:, path[-1]]).argmax())
        return tags[path[::-1]]

    def _tags_open_to(self, intent: int) -> tuple[NDArray[np.intp], Floats, Moves]:
        bias = self._by_intent[intent]
        tags = np.union1d([0], np.flatnonzero(bias > BARRED))
        first, between, last = self._moves
        return tags, bias[tags], Moves(first[tags], between[np.ix_(tags, tags)], last[tags])
