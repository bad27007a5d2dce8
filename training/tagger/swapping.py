"""New sentences made by swapping slot values, and the lists of values that the network is shown."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from runtime import text
from runtime.tagger.names import phrase_of

from .languages import Phrase
from .sentences import Sentence, Stretch

LISTED_SHARE = 0.4  # of the swaps, where a slot lists values that no example has
# How often a value is in an epoch's lists. One met once stands for those never met, which no list holds.
KNOWN_IF_MET_ONCE, KNOWN_OTHERWISE = 0.15, 0.8


class ValueSwapper:
    """Teaches that a slot is known by the words around it. Values stay within their intent, which they may reveal."""

    def __init__(self, sentences: Iterable[Sentence], listed: Mapping[str, Iterable[str]]) -> None:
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

    def swap(self, sentence: Sentence, rate: float, rng: random.Random) -> Sentence:
        def swapped(slot: str) -> Stretch:
            listed = self.only_listed[slot]
            from_list = listed and rng.random() < LISTED_SHARE
            return Stretch(slot, rng.choice(listed if from_list else self._met[sentence.intent, slot]))

        stretches = (swapped(old.slot) if old.slot and rng.random() < rate else old for old in sentence.stretches)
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
