"""Examples labelled with several intents, cut into their commands. The labels don't say where the cuts are."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, permutations
from typing import NamedTuple

from runtime.tagger.clauses import SHORTEST_COMMAND
from runtime.tagger.model import NO_INTENT, OUTSIDE
from runtime.tagger.names import key_of

from .languages import Language, Phrase
from .scoring import BETWEEN_INTENTS
from .sentences import Sentence

MOST_INTENTS, MOST_WORDS = 4, 64  # every cut is tried
JOINER_BONUS = 6.0  # in nats: a cut at `and` beats one that fits the words a little better
FIRST_WORD_SHARE = 0.3


class Compound(NamedTuple):
    commands: tuple[Sentence, ...]
    joiners: tuple[Phrase, ...]  # after each command but the last; may be empty


class Cutter:
    """Naive Bayes says which intent each word speaks for."""

    def __init__(self, sentences: Sequence[Sentence], language: Language) -> None:
        self._joiners = sorted(set(language.joiners), key=lambda joiner: (-len(joiner), joiner))
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        alone = {sentence.intent for sentence in sentences}
        for sentence in sentences:
            intents = sentence.intent.split(BETWEEN_INTENTS)
            for intent in intents:
                if len(intents) == 1 or intent not in alone:
                    self._counts[intent].update(_clues(sentence))
        self._totals = {intent: counts.total() + 1000 for intent, counts in self._counts.items()}

    def cut(self, sentence: Sentence) -> Compound | None:
        """None if the commands share their words, so that no cut leaves each enough, or if there are too many."""
        intents = sentence.intent.split(BETWEEN_INTENTS)
        clues = _clues(sentence)
        if len(intents) > MOST_INTENTS or len(clues) > MOST_WORDS:
            return None
        sums = {intent: [0.0, *accumulate(self._log_chance(clue, intent) for clue in clues)] for intent in intents}
        best, best_score = None, -math.inf
        for cuts in combinations(self._places(sentence), len(intents) - 1):
            spans = list(
                zip([0, *(stop for _, stop in cuts)], [*(start for start, _ in cuts), len(clues)], strict=True)
            )
            if all(stop - start >= SHORTEST_COMMAND for start, stop in spans):
                # A joiner's words count for the command before it, so that every cut sums the same words.
                edges = [*(start for start, _ in spans), len(clues)]
                bonus = sum(JOINER_BONUS + stop - start for start, stop in cuts if stop > start)
                for order in permutations(intents):
                    score = bonus + sum(sums[name][edges[n + 1]] - sums[name][edges[n]] for n, name in enumerate(order))
                    if score > best_score:
                        best, best_score = (cuts, spans, order), score
        if best is None:
            return None
        cuts, spans, order = best
        commands = (sentence.part(*span)._replace(intent=name) for span, name in zip(spans, order, strict=True))
        return Compound(tuple(commands), tuple(tuple(sentence.words()[start:stop]) for start, stop in cuts))

    def _places(self, sentence: Sentence) -> Iterator[tuple[int, int]]:
        """The (start, stop) of each joiner outside the slots, and an empty one before each word that can open."""
        words, tags = sentence.words(), sentence.tags()
        for start in range(1, len(words)):
            if not tags[start].startswith("I-"):
                yield start, start
            for joiner in self._joiners:
                stop = start + len(joiner)
                if tuple(words[start:stop]) == joiner and set(tags[start:stop]) == {OUTSIDE}:
                    yield start, stop
                    break

    def _log_chance(self, clue: str, intent: str) -> float:
        return math.log((self._counts[intent][clue] + 0.1) / self._totals[intent])


def first_words(sentences: Sequence[Sentence]) -> list[str]:
    """Words that often start a command where they are used. After `and`, one is a sign that another begins."""
    commands = [list(map(key_of, sentence.words())) for sentence in sentences if sentence.intent != NO_INTENT]
    uses, starts = Counter(key for keys in commands for key in keys), Counter(keys[0] for keys in commands)
    return sorted(key for key, count in starts.items() if key and count >= FIRST_WORD_SHARE * (uses[key] + 1))


def _clues(sentence: Sentence) -> list[str]:
    """A value's words stand as its slot, and any other word as itself."""
    return [f"[{slot}]" if slot else word for slot, words in sentence.stretches for word in words]
