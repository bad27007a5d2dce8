"""Negation and second thoughts: `don't unlock the door` must never come back as `unlock the door`.

A network learns little of these from a few examples, so a rule refuses them, unless the intent's own examples
explain the word.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from ..errors import ModelError

ANY = "*"


class Doubts(NamedTuple):
    negations: frozenset[str] = frozenset()
    # Phrases of one or two words. At the start of a sentence they have nothing to take back.
    corrections: frozenset[str] = frozenset()
    # `intent doubt next-word`, as met in training; `intent *` for an intent that is a refusal by nature.
    explained: frozenset[str] = frozenset()

    @classmethod
    def from_stored(cls, stored: Any) -> "Doubts":
        if not (isinstance(stored, dict) and stored.keys() <= set(cls._fields)) or not all(
            isinstance(part, list) and all(isinstance(entry, str) for entry in part) for part in stored.values()
        ):
            raise ModelError(f"its 'doubts' are not lists of text named {', '.join(cls._fields)}")
        return cls(**{field: frozenset(part) for field, part in stored.items()})

    def stored(self) -> dict[str, list[str]]:
        return {field: sorted(part) for field, part in self._asdict().items()}

    def triggers(self) -> frozenset[str]:
        """A sentence with none of these words holds no doubt."""
        return self.negations | {phrase.rpartition(" ")[2] for phrase in self.corrections}

    def uses(self, keys: Sequence[str]) -> Iterator[tuple[int, str]]:
        """The position of each doubt's last word, and that word with the next."""
        for position, key in enumerate(keys):
            corrects = position > 0 and key in self.corrections
            corrects |= position > 1 and f"{keys[position - 1]} {key}" in self.corrections
            if corrects or key in self.negations:
                yield position, " ".join(keys[position : position + 2])

    def explains(self, intents: Collection[str], use: str) -> bool:
        return any(f"{intent} {entry}" in self.explained for intent in intents for entry in (ANY, use))
