"""Words to the ids of their pieces. A word's vector is the mean of its pieces' vectors."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from .memo import LONGEST_WORD
from .text import normalise

UNKNOWN = 0
UNKNOWN_PIECE = "[UNK]"
CONTINUATION = "##"

_INNER_MARK = re.compile(r"(['.,:])")
_ACCENT = re.compile("[\u0300-\u036f]")


class Vocabulary:
    """WordPiece. With no `##` entries it is a plain word list. Entry 0 stands for unknown words."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = pieces
        self._ids = dict(zip(pieces, range(len(pieces)), strict=True))

    def __len__(self) -> int:
        return len(self.pieces)

    def piece_ids(self, word: str) -> list[int]:
        word = normalise(word)
        if word in self._ids:
            return [self._ids[word]]
        ids: list[int] = []
        if len(word) <= LONGEST_WORD:
            for part in filter(None, _INNER_MARK.split(word)):
                ids += self._spell(part) or self._spell(_without_accents(part)) or [UNKNOWN]
        return ids or [UNKNOWN]

    def encode(self, words: Iterable[str]) -> bytes:
        """A sentence as backends take it: int32 piece ids, each inverted (`~id`) unless it ends its word.

        A parser may put the inverted ids of a word's features before its pieces.
        """
        return b"".join(map(self.encode_word, words))

    def encode_word(self, word: str) -> bytes:
        *leading, last = self.piece_ids(word)
        return array("i", [*(~piece for piece in leading), last]).tobytes()

    def _spell(self, rest: str) -> list[int]:
        """Longest pieces first; nothing if some part has no piece."""
        ids, prefix = [], ""
        while rest:
            for length in range(len(rest), 0, -1):
                found = self._ids.get(prefix + rest[:length])
                if found is not None:
                    break
            else:
                return []
            ids.append(found)
            rest, prefix = rest[length:], CONTINUATION
        return ids


def piece_table(sentence: bytes, words: int) -> NDArray[np.int32]:
    """An encoded sentence with a row for each word, padded with -1."""
    stream = np.frombuffer(sentence, np.int32)
    if len(stream) == words:
        return stream.reshape(-1, 1)
    lengths = np.diff(np.flatnonzero(stream >= 0), prepend=-1)
    table = np.full((words, lengths.max()), -1, np.int32)
    table[np.arange(table.shape[1]) < lengths[:, None]] = np.maximum(stream, ~stream)
    return table


def _without_accents(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", word))
