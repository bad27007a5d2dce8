"""Examples as words and BIO tags."""

from typing import NamedTuple

from runtime import text
from runtime.tagger.model import NO_INTENT, OUTSIDE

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
        words = tuple(map(text.normalise, text.words(example.text)))
        stretches, done = [], 0
        for slot, positions in covered_words(example.text, example.spans):
            if positions.stop > (first := max(positions.start, done)):
                stretches += [Stretch(None, words[done:first]), Stretch(slot, words[first : positions.stop])]
                done = positions.stop
        stretches.append(Stretch(None, words[done:]))
        return cls(example.intent or NO_INTENT, tuple(stretch for stretch in stretches if stretch.words))

    def words(self) -> list[str]:
        return [word for stretch in self.stretches for word in stretch.words]

    def tags(self) -> list[str]:
        return [
            OUTSIDE if slot is None else f"{'I' if position else 'B'}-{slot}"
            for slot, words in self.stretches
            for position in range(len(words))
        ]

    def part(self, start: int, stop: int) -> "Sentence":
        """The words from `start` up to `stop`."""
        stretches, done = [], 0
        for slot, words in self.stretches:
            if kept := words[max(start - done, 0) : max(stop - done, 0)]:
                stretches.append(Stretch(slot, kept))
            done += len(words)
        return Sentence(self.intent, tuple(stretches))
