"""Finds what was heard in a list of spoken forms."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .spelling import bare_words, loose_words

_NUMBERS_AND_SIGNS = re.compile(r"\d+|[-+#%]")
_LETTERS_FOR_ONE_EDIT = 5
_LETTERS_FOR_TWO_EDITS = 10
_LONGEST_LABEL = 2  # letters, as in `gate b`

Index = dict[str, list[str]]  # a spelling -> the listed forms that have it


class Listing:
    """Spoken forms and their values. Each index is built when it is first needed."""

    def __init__(self, values: Mapping[str, Any], language: str) -> None:
        self.values, self._language = values, language

    def same(self, text: str) -> list[str]:
        """The listed forms that are `text`, in the strictest spelling under which there are any."""
        if text in self.values or not self.values:
            return [text] if self.values else []
        return (
            self._by_case.get(text.casefold())
            or self._by_letters.get(_letters(text))
            or self._by_sound.get(self._loose(text), [])
        )

    def near(self, text: str) -> list[str]:
        """The listed forms an edit or two from `text`, with the same numbers. Empty if none is a likely slip."""
        heard = loose_words(text, self._language)
        spelling = "".join(heard)
        if not self.values or len(spelling) < _LETTERS_FOR_ONE_EDIT - 1:
            return []
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        edits = 1 if len(spelling) < _LETTERS_FOR_TWO_EDITS else 2
        close = process.extract(
            spelling, self._sharing_letters(spelling, edits), scorer=OSA.distance, score_cutoff=edits, limit=None
        )
        numbers = _NUMBERS_AND_SIGNS.findall(spelling)
        forms = [
            form
            for other, _, _ in close
            if _NUMBERS_AND_SIGNS.findall(other) == numbers
            for form in self._by_sound[other]
        ]
        return forms if any(_is_slip(heard, loose_words(form, self._language)) for form in forms) else []

    def _sharing_letters(self, spelling: str, edits: int) -> list[str]:
        """An edit removes one letter at most and adds one at most, which rules out most of a long list at once."""
        spellings, listed = self._spellings
        heard = np.uint64(_letter_bits(spelling))
        added, removed = listed & ~heard, heard & ~listed
        for _ in range(edits):
            for bits in (added, removed):
                bits &= bits - np.uint64(1)
        return [spellings[index] for index in np.flatnonzero((added | removed) == 0).tolist()]

    @cached_property
    def _by_case(self) -> Index:
        return _index(self.values, str.casefold)

    @cached_property
    def _by_letters(self) -> Index:
        return _index(self.values, _letters)

    @cached_property
    def _by_sound(self) -> Index:
        return _index(self.values, self._loose)

    @cached_property
    def _spellings(self) -> tuple[list[str], NDArray[np.uint64]]:
        return list(self._by_sound), np.fromiter(map(_letter_bits, self._by_sound), np.uint64)

    def _loose(self, text: str) -> str:
        return "".join(loose_words(text, self._language))


def _letters(text: str) -> str:
    return "".join(bare_words(text))


def _letter_bits(spelling: str) -> int:
    return sum({1 << ord(letter) % 64 for letter in spelling})


def _index(forms: Iterable[str], spell: Callable[[str], str]) -> Index:
    index: Index = {}
    for form in forms:
        if spelling := spell(form):
            index.setdefault(spelling, []).append(form)
    return index


def _is_slip(heard: list[str], listed: list[str]) -> bool:
    """Whether the edits leave each word recognisable: `hall lamb`, but not `wall lamp`, `gate b` or `south wing`."""
    from rapidfuzz.distance import OSA

    if max(len("".join(heard)), len("".join(listed))) < _LETTERS_FOR_ONE_EDIT:
        return False
    if len(heard) != len(listed):
        labels = ({word for word in side if len(word) <= _LONGEST_LABEL} for side in (heard, listed))
        return next(labels) == next(labels) and OSA.distance("".join(heard), "".join(listed)) == 1
    for said, meant in zip(heard, listed, strict=True):
        letters, edits = max(len(said), len(meant)), OSA.distance(said, meant)
        short = letters < _LETTERS_FOR_ONE_EDIT + 1 and said[0] != meant[0]
        if edits and (short or letters <= _LONGEST_LABEL or (edits > 1 and not _is_long_slip(said, meant))):
            return False
    return True


def _is_long_slip(said: str, meant: str) -> bool:
    """Two edits in one word; at its start they make another word, as in `unavailable`."""
    return max(len(said), len(meant)) >= _LETTERS_FOR_TWO_EDITS and said[:3] == meant[:3]
