"""Sentences labelled on their words."""

from typing import NamedTuple

from runtime.text import normalise, word_spans, words


class Span(NamedTuple):
    """A slot's place in the text, in code points."""

    slot: str
    start: int
    end: int


class Example(NamedTuple):
    text: str
    intent: str | None  # None: out of scope
    spans: tuple[Span, ...]

    @property
    def family(self) -> str:
        return "tagger"

    @property
    def wording(self) -> str:
        """The same for sentences that differ only in case and punctuation."""
        return normalise(" ".join(words(self.text)))


def covered_words(text: str, spans: tuple[Span, ...]) -> list[tuple[str, range]]:
    """Each span's slot and the positions of the words that it touches: none, if it holds only punctuation."""
    places = word_spans(text)
    covered = []
    for slot, start, end in spans:
        touched = [position for position, (first, after) in enumerate(places) if first < end and start < after]
        covered.append((slot, range(touched[0], touched[-1] + 1) if touched else range(0)))
    return covered
