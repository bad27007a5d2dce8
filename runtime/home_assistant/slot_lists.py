"""The value of words that the tagger took for one of a list."""

from collections.abc import Mapping
from typing import Any

from ..values.listing import Listing
from .grammar import SlotList
from .wording import Word


class ListReader:
    def __init__(self, slot_list: SlotList, language: str, given: Mapping[str, Any] | None = None) -> None:
        self._list, self._language = slot_list, language
        self._listing = Listing({**slot_list.values, **(given or {})}, language)

    def value(self, text: str, words: list[Word]) -> Any:
        """None if `words`, which are some of those of `text`, are not in the list."""
        heard = text[words[0].start : words[-1].end]
        if self._list.kind == "range":
            return self._number(heard)
        if self._list.kind == "wildcard":
            return _without_hesitations(text, words)
        first, *others = [
            self._listing.values[form] for form in self._listing.same(heard) or self._listing.near(heard)
        ] or [None]
        return first if all(other == first for other in others) else None

    def _number(self, heard: str) -> float | None:
        from ..values.numbers import read_number  # loads a library

        number = read_number(heard, self._language)
        if not isinstance(number, int | float) or not self._list.low <= number < self._list.high + 1:
            return None
        if number != int(number) and not self._list.fractions:
            return None
        value = number * self._list.multiplier
        return int(value) if float(value).is_integer() else value


def _without_hesitations(text: str, words: list[Word]) -> str:
    """They are the only letters between one word and the next."""
    parts, position = [], words[0].start
    for _, start, end in words:
        gap = text[position:start]
        parts += [" " if any(map(str.isalpha, gap)) else gap, text[start:end]]
        position = end
    return "".join(parts)
