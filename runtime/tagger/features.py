"""Words to the network's input: their pieces, after features that say a word is a number or in a known value."""

from array import array
from collections.abc import Sequence
from functools import cache

from ..memo import remembering
from ..vocabulary import Vocabulary
from .names import Names, Slots

NUMBER = "number"


def features_for(slots: Sequence[str]) -> list[str]:
    return [NUMBER, *(f"{place}-{slot}" for slot in slots for place in "BI")]


class WordEncoder:
    def __init__(self, vocabulary: Vocabulary, features: Sequence[str]) -> None:
        ids = {name: array("i", [~row]).tobytes() for row, name in enumerate(features, len(vocabulary))}

        # Not methods: their memories would make a cycle, and a dropped engine's megabytes would wait for the collector.
        def encode_word(word: str) -> bytes:
            return (ids.get(NUMBER, b"") if word[0].isdigit() else b"") + vocabulary.encode_word(word)

        def marks_of(slots: Slots) -> list[bytes]:
            return [b"".join(ids.get(f"{place}-{slot}", b"") for slot in slots) for place in "BI"]

        self._word, self._marks = remembering(encode_word), cache(marks_of)

    def encode(self, words: Sequence[str], keys: Sequence[str], names: Names) -> bytes:
        """`keys` are the words as `names.key_of` writes them."""
        encoded = list(map(self._word, words))
        for start, stop, slots in names.find(keys):
            first, later = self._marks(slots)
            encoded[start] = first + encoded[start]
            for position in range(start + 1, stop):
                encoded[position] = later + encoded[position]
        return b"".join(encoded)
