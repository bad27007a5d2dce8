"""A memory of words."""

from collections.abc import Callable
from typing import TypeVar

LONGEST_WORD = 64
REMEMBERED_WORDS = 50_000

Answer = TypeVar("Answer")


class _Memo(dict[str, Answer]):
    def __init__(self, function: Callable[[str], Answer]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Answer:
        answer = self._function(word)
        if len(self) >= REMEMBERED_WORDS:
            self.clear()
        if len(word) <= LONGEST_WORD:
            self[word] = answer
        return answer


def remembering(function: Callable[[str], Answer]) -> Callable[[str], Answer]:
    """Unlike `lru_cache`, it keeps no long words, so its memory is bounded; a hit is one dictionary look-up."""
    return _Memo(function).__getitem__
