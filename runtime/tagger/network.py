"""What a backend implements for the tagger."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

# The chosen intent; every intent's confidence; each word's tag, and that tag's probability; `Result.complete`;
# each word's likeliest intent.
Tagging = tuple[int, Sequence[float], Sequence[int], Sequence[float], float, Sequence[int]]


class TaggerNetwork(ABC):
    """Sentences come from `Vocabulary.encode` and have at least one word. `allowed` has a byte for each intent."""

    # How many sentences of a batch to give a thread at a time, where the network runs on one core without the GIL.
    thread_share: int | None = None

    @abstractmethod
    def tag(self, sentence: bytes, words: int, allowed: bytes) -> Tagging: ...

    def tag_batch(self, sentences: Sequence[tuple[bytes, int]], allowed: bytes) -> list[Tagging]:
        return [self.tag(sentence, words, allowed) for sentence, words in sentences]
