"""Cuts a sentence into commands. The words' intents propose a cut, and a parse of each side on its own confirms it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from .network import Tagging


class Proof(NamedTuple):
    """What the parts must show for a cut to hold. The weaker the sign of it, the more."""

    sure: float  # of the intent, on both sides
    # Of the words before it: `open the radio app` may be sure of its intent, and yet lead on to `and play jazz`.
    complete: float = 0


VOTED = Proof(0.5)  # the words between the parts vote for no intent
JOINED = Proof(0.9, 0.3)  # they don't, but a joiner is followed by a first word
RUN_ON = Proof(0.85)  # the votes change with no word between

SHORTEST_COMMAND = 2  # words, unless the votes set it apart
LONGEST_COMMAND = 64  # or a long text would be parsed again at each of its joiners
NEARBY = (0, -1, 1, -2, 2)

Span = tuple[int, int]  # a first word, and the one after the last


class Clause(NamedTuple):
    start: int
    tagging: Tagging  # as a sentence of its own

    def is_sure(self, proof: Proof) -> bool:
        intent, probabilities = self.tagging[:2]
        return probabilities[intent] >= proof.sure

    def may_precede_cut(self, proof: Proof) -> bool:
        return self.is_sure(proof) and self.tagging[4] >= proof.complete


class Signs(NamedTuple):
    """What tells where one command ends and the next begins."""

    joiners: Collection[str]
    first_words: Collection[str]  # that commands tend to start with
    no_intent: int


class ClauseFinder:
    """For one sentence. `tag` parses spans of its words."""

    def __init__(
        self, signs: Signs, keys: Sequence[str], whole: Tagging, tag: Callable[[list[Span]], list[Tagging]]
    ) -> None:
        self._signs, self._keys, self._whole, self._tag = signs, keys, whole, tag
        self._parsed = {(0, len(keys)): whole}

    def find(self) -> list[Clause]:
        seams = dict(self._seams())
        edges = [0, *(edge for seam in seams for edge in seam), len(self._keys)]
        pieces = list(zip(edges[::2], edges[1::2], strict=True))
        self._parse(pieces)  # as one batch
        found, start = [], 0
        for ((stop, after), proof), piece in zip(seams.items(), pieces[1:], strict=True):
            if stop - start <= LONGEST_COMMAND and self._commands(*piece)[0].is_sure(proof):
                before = self._commands(start, stop)
                if before[-1].may_precede_cut(proof):
                    found += before
                    start = after
        return found + self._commands(start, len(self._keys))

    def _seams(self) -> Iterator[tuple[Span, Proof]]:
        """Words that may join two commands."""
        (joiners, first_words, no_intent), keys, start = self._signs, self._keys, 0
        _, _, tags, _, _, votes = self._whole
        words = zip(keys, tags, votes, strict=True)
        for joins, run in groupby([vote == no_intent or (key in joiners and not tag) for key, tag, vote in words]):
            stop = start + len(list(run))
            if joins and start > 0 and stop < len(keys):
                opens = not tags[stop] and (keys[stop] in first_words or keys[stop] == keys[0])
                if no_intent in votes[start:stop]:
                    yield (start, stop), VOTED
                elif opens and min(start, len(keys) - stop) >= SHORTEST_COMMAND:
                    yield (start, stop), JOINED
            start = stop

    def _commands(self, start: int, stop: int) -> list[Clause]:
        """Those that run on with no word between, or else just the one."""
        alone = self._parse([(start, stop)])
        if len(voted := runs(alone[0].tagging[5], self._signs.no_intent)) < 2:
            return alone
        spans = list(pairwise([start, *(self._first_word_near(start + first) for first, _ in voted[1:]), stop]))
        if any(after - first < SHORTEST_COMMAND for first, after in spans):
            return alone
        parts = self._parse(spans)
        as_voted = [part.tagging[0] for part in parts] == [intent for _, intent in voted]
        return parts if as_voted and all(part.is_sure(RUN_ON) for part in parts) else alone

    def _first_word_near(self, position: int) -> int:
        """The votes often change a word or two early or late."""
        near = (position + step for step in NEARBY if position + step < len(self._keys))
        return next((at for at in near if self._keys[at] in self._signs.first_words), position)

    def _parse(self, spans: Sequence[Span]) -> list[Clause]:
        if new := [span for span in spans if span not in self._parsed]:
            self._parsed.update(zip(new, self._tag(new), strict=True))
        return [Clause(span[0], self._parsed[span]) for span in spans]


def runs(votes: Sequence[int], no_intent: int) -> list[tuple[int, int]]:
    """The start and intent of each run of votes. A lone word that differs from those beside it is taken for a slip."""
    found: list[tuple[int, int]] = []
    start = 0
    for intent, run in groupby(votes):
        length = len(list(run))
        if intent != no_intent and length > 1 and not (found and found[-1][1] == intent):
            found.append((start, intent))
        start += length
    return found
