"""Text to words, with exact offsets. Training and serving both use it.

Punctuation and emoji are not words, so a recogniser's commas change nothing.
"""

import re
import unicodedata
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

_WORD = (
    r"([a-zA-Z]{{3,}}(?=\d+\b)"  # gate12 is two words; mp3 is one
    r"|{letter}{more}*(?:(?:{joiner}|(?<=\d)[.,:](?=\d)){more}+)*"  # don't, 7:30, 2.5
    r"|{alone}|[%&+#@]"
    r"|(?<!\w)-(?= ?\d))"  # a minus sign, as against a hyphen
)
_ASCII = re.compile(_WORD.format(letter="[a-zA-Z0-9]", more="[a-zA-Z0-9]", joiner="'", alone=r"\$"))
_SPELLING = str.maketrans({"’": "'", "−": "-", "\u00ad": None, "\u200c": None, "\u200d": None})
_ABBREVIATION = re.compile(r"(?<!\w)[^\W\d]\. ?[^\W\d]\.\Z")


@cache
def _any_script() -> "regex.Pattern[str]":
    import regex  # knows scripts and vowel signs, but is slower than `re` to import and to run

    unspaced = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
    pattern = _WORD.format(
        letter=rf"[[\p{{L}}\p{{N}}]--{unspaced}]",
        more=rf"[[\p{{L}}\p{{N}}\p{{M}}]--{unspaced}]",
        joiner="['’\u00ad\u200c\u200d]",
        alone=rf"{unspaced}\p{{M}}*|[\p{{Sc}}°−％]",
    )
    return regex.compile(pattern, regex.VERSION1)


def split(text: str) -> list[str]:
    """Gaps and words in turn, starting and ending with a gap. The words are `[1::2]`."""
    return (_ASCII if text.isascii() else _any_script()).split(text)


def edges(parts: list[str]) -> list[int]:
    """Offsets for the output of `split`: word n runs from `edges[2 * n]` to `edges[2 * n + 1]`."""
    return list(accumulate(map(len, parts)))


def words(text: str) -> list[str]:
    return split(text)[1::2]


def word_spans(text: str) -> list[tuple[int, int]]:
    offsets = edges(split(text))
    return list(zip(offsets[:-1:2], offsets[1::2], strict=True))


def normalise(word: str) -> str:
    """The spelling that vocabularies hold."""
    return unicodedata.normalize("NFKC", word).lower().translate(_SPELLING)


def span_end(text: str, start: int, end: int) -> int:
    """`end`, moved past a full stop that belongs to the span, as in `p. m.`"""
    if text.startswith(".", end) and _ABBREVIATION.search(text, start, end + 1):
        return end + 1
    return end
