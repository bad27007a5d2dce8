"""Sentences that are no command, made up so that a model rejects them without the user's having to write any."""

import random
import string
from collections.abc import Sequence
from pathlib import Path

from runtime import text
from runtime.vocabulary import UNKNOWN_PIECE

from ..word_vectors import WordVectors
from .languages import Language
from .sentences import Sentence
from .swapping import ValueSwapper

OTHER_SUBJECTS = Path(__file__).with_name("other_subjects.txt")
RELATED = 0.45  # the cosine from which a word is too like one of the user's to stand for another subject
COMMON_WORDS = 12_000


class Negatives:
    def __init__(
        self, commands: Sequence[Sentence], swapper: ValueSwapper, language: Language, vectors: WordVectors
    ) -> None:
        self._commands, self._function_words = commands, language.function_words
        self._open_slots = set(filter(swapper.is_open, swapper.counts))
        used = {
            word
            for _, stretches in commands
            for slot, words in stretches
            if slot not in self._open_slots
            for word in words
        }
        used |= {word for values in swapper.only_listed.values() for words in values for word in words}
        subjects = [text.words(line) for line in OTHER_SUBJECTS.read_text(encoding="utf-8").splitlines()]
        common = vectors.whole_words()[:COMMON_WORDS]
        candidates = sorted({*common, *(word for words in subjects for word in words)})
        content = sorted(used - self._function_words) or [UNKNOWN_PIECE]
        unrelated = {word for word, _, cosine in vectors.nearest(candidates, content, 1) if cosine < RELATED}
        self._unrelated = [word for word in common if word in unrelated]
        # The first word is mostly a verb, which another subject may share.
        self._subjects = [words for words in subjects if self._is_foreign(words[1:], unrelated)]

    def sample(self, rng: random.Random) -> list[str]:
        kind = rng.random()
        if kind < 0.15 or not self._unrelated:
            return [_gibberish(rng) for _ in range(rng.randint(1, 5))]
        if kind < 0.25:
            return rng.choices(self._unrelated, k=rng.randint(1, 4))
        if kind < 0.25 + 0.002 * len(self._subjects):  # a large assistant leaves few subjects
            return rng.choice(self._subjects)
        return self._look_alike(rng.choice(self._commands), rng) or self.sample(rng)

    def _is_foreign(self, words: list[str], unrelated: set[str]) -> bool:
        content = set(words) - self._function_words
        return bool(content) and content <= unrelated

    def _look_alike(self, command: Sentence, rng: random.Random) -> list[str]:
        """The command's small words, and sometimes its opening verb, around another subject."""
        words: list[str] = []
        keeps_verb, changed = rng.random() < 0.6, False
        for slot, stretch in command.stretches:
            if slot in self._open_slots:
                words += stretch
                continue
            for word in stretch:
                if word in self._function_words or len(word) < 3:
                    words.append(word)
                elif keeps_verb and not slot and len(words) < 3 and not changed:
                    words.append(word)
                    keeps_verb = False
                elif not changed or rng.random() < 0.7:
                    words.append(rng.choice(self._unrelated))
                    changed = True
        # With its verb and its free text left, it would still be the command.
        free_text = any(slot in self._open_slots for slot, _ in command.stretches)
        return words if changed and not (free_text and words[0] == command.stretches[0].words[0]) else []


def _gibberish(rng: random.Random) -> str:
    syllables = (rng.choice(string.ascii_lowercase) + rng.choice(("", *"aeiou")) for _ in range(rng.randint(2, 4)))
    return "".join(syllables) if rng.random() < 0.9 else "\ua66e"  # a letter that no vocabulary spells
