"""Made-up values, which teach that a value is known by the words around it."""

import random

from runtime.pointer.encoding import Words, spell
from runtime.pointer.phrases import places

from .inventory import Inventory

RATE, ENUMERABLE_RATE = 0.6, 0.01  # an enumerable slot seldom gains a value
LENGTHS, LENGTH_ODDS = (1, 2, 3), (12, 7, 1)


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

    def replacement(self, slot: str, rng: random.Random) -> Words | None:
        """Now and then, a new value: unknown words, of which one may give way to another value's (`north american`)."""
        if rng.random() >= (ENUMERABLE_RATE if slot in self._enumerable else RATE):
            return None
        (length,) = rng.choices(LENGTHS, LENGTH_ODDS)
        words = [f"[{slot} {position}]" for position in range(length)]
        if length > 1 and self._value_words and rng.random() < 0.7:
            words[rng.randrange(length)] = rng.choice(self._value_words)
        return tuple(words)


def substitute(sentence: Words, old: Words, new: Words) -> Words:
    for position in reversed(places(old, sentence)):
        sentence = (*sentence[:position], *new, *sentence[position + len(old) :])
    return sentence
