"""Finds a slot's known values in a sentence. A match is only a hint: the network decides."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..errors import ModelError
from ..memo import remembering
from ..text import normalise, words

Slots = tuple[str, ...]

MOST_WORDS = 32  # a longer value is not looked for

key_of = remembering(lambda word: normalise(word).replace("'", ""))  # recognisers differ on apostrophes


def phrase_of(spoken: Iterable[str]) -> str:
    return " ".join(map(key_of, spoken))


class Names:
    """Immutable. Maps each phrase to the slots that list it, and each start of a phrase to none."""

    def __init__(self, table: dict[str, Slots] | None = None) -> None:
        self._table = table or {}

    @classmethod
    def from_stored(cls, stored: Any, slots: Sequence[str]) -> "Names":
        table: dict[str, Slots] = {}
        try:
            for listing, phrases in stored:
                if not set(listing).issubset(slots):
                    raise ValueError
                table |= dict.fromkeys(phrases.split("\n"), tuple(listing))
        except (TypeError, ValueError, AttributeError):
            raise ModelError("its 'names' are not pairs of its slots and their phrases") from None
        return cls(table)

    def stored(self) -> list[tuple[Slots, str]]:
        """In a form that loads in a millisecond, as splitting every value into words would take ten."""
        groups = defaultdict(list)
        for phrase, slots in sorted(self._table.items()):
            groups[slots].append(phrase)
        return [(slots, "\n".join(phrases)) for slots, phrases in groups.items()]

    def with_phrases(self, lists: Mapping[str, Iterable[str]]) -> "Names":
        """`lists` holds each slot's further phrases, as `phrase_of` writes them."""
        table = dict(self._table)
        for slot, phrases in lists.items():
            for phrase in phrases:
                if slot not in (slots := table.get(phrase, ())) and phrase.count(" ") < MOST_WORDS:
                    table[phrase] = tuple(sorted((*slots, slot)))
                    while (phrase := phrase.rpartition(" ")[0]) and phrase not in table:
                        table[phrase] = ()
        return Names(table)

    def find(self, keys: Sequence[str]) -> list[tuple[int, int, Slots]]:
        """The (start, stop, slots) of each match that is not inside a longer one."""
        get, count, matches, reached = self._table.get, len(keys), [], 0
        for start, slots in enumerate(map(get, keys)):
            if slots is None:
                continue
            phrase, stop, longest = keys[start], start + 1, None
            while slots is not None:
                if slots and stop > reached:
                    longest, reached = slots, stop
                if stop == count:
                    break
                phrase = f"{phrase} {keys[stop]}"
                slots, stop = get(phrase), stop + 1
            if longest:
                matches.append((start, reached, longest))
        return matches


def phrases_of(forms: Iterable[str]) -> list[str]:
    return [phrase for form in forms if (phrase := phrase_of(words(form)))]
