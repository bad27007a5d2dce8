"""Made-up values, which teach that a value is known by the words around it."""

import random

from runtime.pointer.encoding import Words, spell
from runtime.pointer.phrases import places

from .inventory import Inventory

LENGTHS, LENGTH_ODDS = (1, 2, 3), (14, 5, 1)
COMMON = 0.02  # a word in more than this share of the turns is no value's
ENUMERABLE_SHARE = 0.2  # of the rate, for slots that seldom gain a value


class Inventor:
    def __init__(self, inventory: Inventory) -> None:
        self._enumerable = inventory.enumerable
        self._value_words = [
            word
            for utterance in inventory.utterances
            for _, value in utterance.values
            for word in spell(value)
            if word in utterance.best
        ]
        limit = max(1, COMMON * len(inventory.utterances))
        self._rare_words = sorted(
            {word for word, count in inventory.word_counts.items() if count <= limit}.difference(self._value_words)
        )

    def replacement(self, slot: str, rate: float, rng: random.Random) -> Words | None:
        """With probability `rate`, a new value: unknown words, rare ones, and in a longer value those of others."""
        if rng.random() >= rate * (ENUMERABLE_SHARE if slot in self._enumerable else 1):
            return None
        (length,) = rng.choices(LENGTHS, LENGTH_ODDS)
        words = [
            rng.choice(self._rare_words) if self._rare_words and rng.random() < 0.5 else f"[{rng.getrandbits(32)}]"
            for _ in range(length)
        ]
        if length > 1 and self._value_words and rng.random() < 0.5:
            words[rng.randrange(length)] = rng.choice(self._value_words)
        return tuple(words)


def substitute(sentence: Words, old: Words, new: Words) -> Words:
    for position in reversed(places(old, sentence)):
        sentence = (*sentence[:position], *new, *sentence[position + len(old) :])
    return sentence
