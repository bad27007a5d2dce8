"""Finding listed values in what was heard."""

from collections.abc import Iterable, Iterator

from .encoding import Words


class Phrases:
    def __init__(self, phrases: Iterable[Words]) -> None:
        self._phrases = set(filter(None, phrases))
        lengths: dict[str, set[int]] = {}
        for phrase in self._phrases:
            lengths.setdefault(phrase[0], set()).add(len(phrase))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}

    def __bool__(self) -> bool:
        return bool(self._phrases)

    def within(self, spelled: Words) -> Iterator[tuple[int, Words]]:
        """Left to right, the longest phrases that don't overlap, each after its position."""
        free = 0
        for position, word in enumerate(spelled):
            if word in self._lengths and position >= free:
                for length in self._lengths[word]:
                    if (phrase := spelled[position : position + length]) in self._phrases:
                        yield position, phrase
                        free = position + length
                        break


def places(phrase: Words, spelled: Words) -> list[int]:
    """Every position at which `phrase` begins."""
    if not phrase or phrase[0] not in spelled:
        return []
    return [at for at, word in enumerate(spelled) if word == phrase[0] and spelled[at : at + len(phrase)] == phrase]


def only_inside(part: Words, whole: Words, spelled: Words) -> bool:
    """Whether `part` occurs in `spelled`, and never outside an occurrence of `whole`."""
    if len(part) >= len(whole) or not (found := places(part, spelled)):
        return False
    covers = places(whole, spelled)
    return all(any(first <= at and at + len(part) <= first + len(whole) for first in covers) for at in found)
