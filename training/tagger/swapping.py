"""New sentences made by swapping slot values, and the lists of values that the network is shown."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from runtime import text
from runtime.tagger.names import phrase_of

from .languages import Language, Phrase
from .sentences import Sentence, Stretch

LISTED_SHARE = 0.4  # of the swaps, where a slot lists values that no example has
NEW_NAME_RATE = 0.04
SPLICE_RATE = 0.0
FOREIGN_TAIL = 0.5
DECOY_RATE = 0.0
NEIGHBOUR_RATE = 0.0
LONG_RUN_RATE, LONGEST_RUN = 0.3, 24
# How often a value is in an epoch's lists. One met once stands for those never met, which no list holds.
KNOWN_IF_MET_ONCE, KNOWN_OTHERWISE = 0.25, 0.8


class ValueSwapper:
    """Teaches that a slot is known by the words around it. Values stay within their intent, which they may reveal."""

    def __init__(self, sentences: Iterable[Sentence], listed: Mapping[str, Iterable[str]], language: Language) -> None:
        self._digits = language.digits
        self._met: dict[tuple[str, str], list[Phrase]] = defaultdict(list)
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        for intent, stretches in sentences:
            for slot, words in stretches:
                if slot:
                    self._met[intent, slot].append(words)
                    self.counts[slot][phrase_of(words)] += 1
        self.only_listed: dict[str, list[Phrase]] = {}
        for slot, counts in self.counts.items():
            spoken = {tuple(map(text.normalise, text.words(form))) for form in listed.get(slot, ())}
            self.only_listed[slot] = sorted(words for words in spoken if words and phrase_of(words) not in counts)
        self._open = {slot for slot in self.counts if self.is_open(slot)}
        self._free_texts = [words for (_, slot), met in self._met.items() if slot in self._open for words in met]

    def swap(self, sentence: Sentence, rate: float, rng: random.Random) -> Sentence:
        def swapped(slot: str) -> Stretch:
            listed = self.only_listed[slot]
            from_list = listed and rng.random() < LISTED_SHARE
            return Stretch(slot, rng.choice(listed if from_list else self._met[sentence.intent, slot]))

        stretches = (swapped(old.slot) if old.slot and rng.random() < rate else old for old in sentence.stretches)
        return Sentence(sentence.intent, tuple(stretches))

    def invent(
        self, sentence: Sentence, vocabulary: Sequence[str], lists: dict[str, list[str]], rng: random.Random
    ) -> Sentence:
        """Sometimes put in a longer run of digits, or a made-up name that joins `lists` as if from `set_values`."""
        stretches = []
        for slot, words in sentence.stretches:
            numeric = [word.isdigit() or word in self._digits for word in words]
            if slot and len(words) > 2 and all(numeric) and rng.random() < LONG_RUN_RATE:
                digits = self._digits if words[0] in self._digits else "0123456789"
                words = tuple(rng.choices(digits, k=rng.randint(3, LONGEST_RUN)))
            elif slot and not any(numeric) and rng.random() < NEW_NAME_RATE:
                words = tuple(rng.choices(vocabulary, k=rng.choice((1, 1, 2, 2, 3))))
                lists[slot].append(phrase_of(words))
            elif slot in self._open and not any(numeric) and rng.random() < SPLICE_RATE:
                other = rng.choice(
                    self._free_texts if rng.random() < FOREIGN_TAIL else self._met[sentence.intent, slot]
                )
                cut = rng.randrange(len(words))
                words = (*words[: cut + (len(words) > 1 and cut == 0)], *other[-max(1, len(words) - cut) :])
            elif slot in self._open and rng.random() < NEIGHBOUR_RATE:
                words = tuple(rng.choice(self.near(word)) for word in words)
            if rng.random() < DECOY_RATE and lists:
                lists[rng.choice(list(lists))].append(phrase_of([rng.choice(words)]))
            stretches.append(Stretch(slot, words))
        return Sentence(sentence.intent, tuple(stretches))

    def some_lists(self, rng: random.Random) -> dict[str, list[str]]:
        """With every value listed, the network would learn to find nothing else."""
        return {
            slot: [
                *(value for value, count in counts.items() if rng.random() < _known(count)),
                *(phrase_of(words) for words in self.only_listed[slot] if rng.random() < KNOWN_OTHERWISE),
            ]
            for slot, counts in self.counts.items()
        }

    def is_open(self, slot: str) -> bool:
        """Whether most values are new each time, as titles and messages are."""
        counts = self.counts[slot]
        return 2 * sum(count == 1 for count in counts.values()) > counts.total()


def _known(count: int) -> float:
    return KNOWN_IF_MET_ONCE if count == 1 else KNOWN_OTHERWISE
