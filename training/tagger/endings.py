"""Where a command is complete: nothing that the speaker still says will change its intent or slots."""

from collections import Counter
from collections.abc import Sequence

from runtime.tagger.model import OUTSIDE

from .languages import Language
from .sentences import Sentence

TELLING_SHARE, FEWEST_USES = 0.7, 3


class Endings:
    def __init__(self, sentences: Sequence[Sentence], language: Language) -> None:
        self._function_words = language.function_words - {phrase[-1] for phrase in language.courtesies}
        uses = Counter((word, sentence.intent) for sentence in sentences for word in set(sentence.words()))
        totals = Counter(word for word, _ in uses.elements())
        self._telling = {
            use for use, count in uses.items() if count >= max(FEWEST_USES, TELLING_SHARE * totals[use[0]])
        }

    def of(self, sentence: Sentence) -> list[bool]:
        """For each word. Past the last slot and a word that tells the intent, any but a small word ends it."""
        words, tags = sentence.words(), sentence.tags()
        told = next((at for at, word in enumerate(words) if (word, sentence.intent) in self._telling), len(words))
        settled = max([told, *(at for at, tag in enumerate(tags) if tag != OUTSIDE)])
        return [at >= settled and word not in self._function_words for at, word in enumerate(words[:-1])] + [True]
