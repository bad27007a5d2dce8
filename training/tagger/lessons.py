"""What the tagger is shown in an epoch: the examples, varied, and sentences made from them."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from runtime.tagger.model import NO_INTENT
from runtime.tagger.names import Names

from ..word_vectors import WordVectors
from .compounds import Compound, Cutter
from .endings import finished
from .inventing import Inventor
from .languages import Language
from .negatives import Negatives
from .noise import add_noise
from .scoring import BETWEEN_INTENTS
from .sentences import Sentence, Stretch
from .swapping import ValueSwapper

# For each example.
NEGATIVES, COMPOUNDS, PREFIXES = 0.1, 0.06, 0.06
RUN_ON_SHARE = 0.2  # of the compounds: no word joins their commands
REPEATED_SHARE = 0.25  # of the compounds: an intent comes twice in a row, which chance would seldom show
TWO_VALUES_RATE = 0.01
FEWEST_MADE_UP = 16  # of each kind in an epoch


class Lesson(NamedTuple):
    words: list[str]
    intents: list[str]  # each word's
    tags: list[str] | None  # None: not to be learned from
    finished: list[bool] | None  # for each word
    cut_at_random: bool = False

    def prefix(self, count: int) -> "Lesson":
        words, intents, tags, ends, _ = self
        return Lesson(words[:count], intents[:count], tags and tags[:count], ends and ends[:count], True)


class Lessons:
    """The paper's: the examples, with some values swapped."""

    def __init__(
        self, sentences: Sequence[Sentence], listed: Mapping[str, Iterable[str]], language: Language, swap_rate: float
    ) -> None:
        self.sentences, self._language, self._swap_rate = sentences, language, swap_rate
        self._swapper = ValueSwapper(sentences, listed)

    def epoch(self, rng: random.Random) -> tuple[list[Lesson], Names]:
        """The lessons, and the values that count as known in them."""
        swapped = (self._swapper.swap(sentence, self._swap_rate, rng) for sentence in self.sentences)
        return list(map(self._whole, swapped)), Names()

    def _whole(self, sentence: Sentence) -> Lesson:
        words = sentence.words()
        return Lesson(words, [sentence.intent] * len(words), sentence.tags(), finished(sentence, self._language))


class FullLessons(Lessons):
    """Adds noise, new names, unfinished sentences, several commands at once, and what is no command."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        listed: Mapping[str, Iterable[str]],
        language: Language,
        swap_rate: float,
        vectors: WordVectors,
    ) -> None:
        sentences, self._compounds = _single_commands(sentences, language)
        super().__init__(sentences, listed, language, swap_rate)
        self._commands = [sentence for sentence in sentences if sentence.intent != NO_INTENT]
        self._by_intent = defaultdict(list)
        for command in self._commands:
            self._by_intent[command.intent].append(command)
        self._negatives = Negatives(self._commands, self._swapper, language, vectors)
        self._inventor = Inventor(self._commands, self._swapper, language, vectors)

    def epoch(self, rng: random.Random) -> tuple[list[Lesson], Names]:
        lists = self._swapper.some_lists(rng)
        self._inventor.add_decoys(lists, rng)

        def varied(sentence: Sentence) -> Sentence:
            sentence = self._with_two_values(self._swapper.swap(sentence, self._swap_rate, rng), rng)
            return add_noise(self._inventor.vary(sentence, lists, rng), self._language, rng)

        def times(share: float) -> range:
            return range(max(FEWEST_MADE_UP, round(share * len(self.sentences))))

        lessons = [self._whole(varied(sentence)) for sentence in self.sentences]
        for _ in times(PREFIXES):
            whole = self._whole(varied(rng.choice(self._commands)))
            lessons.append(whole.prefix(rng.randint(1, len(whole.words))))
        for _ in times(NEGATIVES):
            words = self._negatives.sample(rng)
            lessons.append(Lesson(words, [NO_INTENT] * len(words), None, None))
        for _ in times(COMPOUNDS):
            commands, joiners = self._compound(rng)
            lessons.append(_joined(list(map(varied, commands)), joiners))
        return lessons, Names().with_phrases(lists)

    def _compound(self, rng: random.Random) -> Compound:
        """One of the user's, the more often the more there are; else a made-up one."""
        if rng.random() < len(self._compounds) / (len(self._compounds) + 0.05 * len(self._commands)):
            return rng.choice(self._compounds)
        commands = rng.choices(self._commands, k=rng.choice((2, 2, 2, 3)))
        if rng.random() < REPEATED_SHARE:
            commands[1] = rng.choice(self._by_intent[commands[0].intent])
        joiners = []
        for before, after in pairwise(commands):
            runs_on = before.intent != after.intent and rng.random() < RUN_ON_SHARE
            joiners.append(() if runs_on else rng.choice(self._language.joiners or ((),)))
        return Compound(tuple(commands), tuple(joiners))

    def _with_two_values(self, sentence: Sentence, rng: random.Random) -> Sentence:
        """`the kitchen and hall lights`, so that a joiner isn't always taken to start a command."""
        places = [index for index, (slot, _) in enumerate(sentence.stretches) if slot]
        if not (places and self._language.joiners and rng.random() < TWO_VALUES_RATE):
            return sentence
        index = rng.choice(places)
        other = self._swapper.swap(sentence, 1, rng).stretches[index]
        added = Stretch(None, self._language.joiners[0]), other
        return Sentence(sentence.intent, (*sentence.stretches[: index + 1], *added, *sentence.stretches[index + 1 :]))


def _joined(commands: Sequence[Sentence], joiners: Sequence[Sequence[str]]) -> Lesson:
    """Only its intents are learned: each command is tagged again as a sentence of its own."""
    words, intents = [], []
    for command, joiner in zip(commands, (*joiners, ()), strict=True):
        words += [*command.words(), *joiner]
        intents += [command.intent] * len(command.words()) + [NO_INTENT] * len(joiner)
    return Lesson(words, intents, None, None)


def _single_commands(sentences: Sequence[Sentence], language: Language) -> tuple[list[Sentence], list[Compound]]:
    """The examples with those of several intents cut up, and the ones that were."""
    several = [sentence for sentence in sentences if BETWEEN_INTENTS in sentence.intent]
    if not several:
        return list(sentences), []
    cutter = Cutter(sentences, language)
    compounds = {sentence: compound for sentence in several if (compound := cutter.cut(sentence))}
    singles = [sentence for sentence in sentences if sentence not in compounds]
    parts = dict.fromkeys(command for compound in compounds.values() for command in compound.commands)
    known = set(singles)
    return singles + [part for part in parts if part not in known], list(compounds.values())
