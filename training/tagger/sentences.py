"""Examples as words and BIO tags, and new sentences made by swapping slot values."""

import random
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from runtime import text
from runtime.tagger.model import OUTSIDE

from ..data.examples import Example, covered_words


class Stretch(NamedTuple):
    """A slot's value, or words outside any slot."""

    slot: str | None
    words: tuple[str, ...]


class Sentence(NamedTuple):
    intent: str
    stretches: tuple[Stretch, ...]

    @classmethod
    def from_example(cls, example: Example) -> "Sentence":
        words = tuple(text.words(example.text))
        stretches, done = [], 0
        for slot, positions in covered_words(example.text, example.spans):
            if positions.stop > (first := max(positions.start, done)):
                stretches += [Stretch(None, words[done:first]), Stretch(slot, words[first : positions.stop])]
                done = positions.stop
        stretches.append(Stretch(None, words[done:]))
        return cls(example.intent, tuple(stretch for stretch in stretches if stretch.words))

    def words(self) -> list[str]:
        return [word for stretch in self.stretches for word in stretch.words]

    def tags(self) -> list[str]:
        return [
            OUTSIDE if slot is None else f"{'I' if position else 'B'}-{slot}"
            for slot, words in self.stretches
            for position in range(len(words))
        ]


class ValueSwapper:
    """Teaches that a slot is known by the words around it. Values stay within their intent, which they may reveal."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._values: dict[tuple[str, str], list[Stretch]] = defaultdict(list)
        for intent, stretches in sentences:
            for stretch in stretches:
                if stretch.slot:
                    self._values[intent, stretch.slot].append(stretch)

    def swap(self, sentence: Sentence, rate: float, rng: random.Random) -> Sentence:
        stretches = (
            rng.choice(self._values[sentence.intent, stretch.slot]) if stretch.slot and rng.random() < rate else stretch
            for stretch in sentence.stretches
        )
        return Sentence(sentence.intent, tuple(stretches))
