"""Slot values that no example has, so that the network learns to find those that it has never met."""

import random
from collections import defaultdict
from collections.abc import Sequence

from runtime.tagger.names import phrase_of

from ..word_vectors import WordVectors
from .languages import Language, Phrase
from .sentences import Sentence, Stretch
from .swapping import ValueSwapper

DECOY_SHARE = 0.02  # of the distinct words. By their uses, every common word would be listed under every slot.
# Shares of the values.
NEW_NAME_RATE = 0.03
LONG_RUN_RATE, LONGEST_RUN = 0.3, 24
NEIGHBOURS = 20


class Inventor:
    def __init__(
        self, sentences: Sequence[Sentence], swapper: ValueSwapper, language: Language, vectors: WordVectors
    ) -> None:
        self._digits, self._vocabulary = language.digits, vectors.whole_words()
        # The share of open slots' values that are reworded. A large set has variety enough, and truer.
        self._rate = min(0.8, 800 / len(sentences))
        open_slots = set(filter(swapper.is_open, swapper.counts))
        self._open: dict[str, list[Phrase]] = defaultdict(list)
        for _, stretches in sentences:
            for slot, words in stretches:
                if slot and slot in open_slots:
                    self._open[slot].append(words)
        self._free_texts = [words for values in self._open.values() for words in values]
        self._words = sorted({word for sentence in sentences for word in sentence.words()})
        used = sorted(
            {word for words in self._free_texts for word in words if word.isalpha()} - language.function_words
        )
        self._near = {word: near for word, near, _ in vectors.nearest(used, self._vocabulary, NEIGHBOURS)}

    def add_decoys(self, lists: dict[str, list[str]], rng: random.Random) -> None:
        """Words that are listed though no value where they stand, as a user's names may be everyday words."""
        for word in self._words:
            if lists and rng.random() < DECOY_SHARE:
                lists[rng.choice(list(lists))].append(phrase_of([word]))

    def vary(self, sentence: Sentence, lists: dict[str, list[str]], rng: random.Random) -> Sentence:
        """`lists` gains the made-up names, as if from `set_values`."""
        stretches = (
            Stretch(slot, self._value(slot, words, lists, rng) if slot else words) for slot, words in sentence.stretches
        )
        return Sentence(sentence.intent, tuple(stretches))

    def _value(self, slot: str, words: Phrase, lists: dict[str, list[str]], rng: random.Random) -> Phrase:
        numeric = [word.isdigit() or word in self._digits for word in words]
        if len(words) > 2 and all(numeric) and rng.random() < LONG_RUN_RATE:
            digits = self._digits if words[0] in self._digits else "0123456789"
            return tuple(rng.choices(digits, k=rng.randint(3, LONGEST_RUN)))
        if any(numeric):
            return words
        if rng.random() < NEW_NAME_RATE:
            words = tuple(rng.choices(self._vocabulary, k=rng.choice((1, 1, 2, 2, 3))))
            lists[slot].append(phrase_of(words))
        elif slot in self._open and rng.random() < self._rate:
            if len(words) > 1 and rng.random() < 0.4:  # its start, and the end of another
                other, cut = rng.choice(rng.choice((self._free_texts, self._open[slot]))), rng.randrange(1, len(words))
                return (*words[:cut], *other[cut - len(words) :])
            return tuple(rng.choice(self._near.get(word) or [word]) for word in words)
        return words
