"""The words that the tagger sees, and the English that templates leave unsaid. Training and serving both use it."""

import re
from collections.abc import Container, Iterable, Sequence
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from ..text import word_spans
from ..values.spelling import FILLERS, bare_words

HESITATIONS = FILLERS | {"er", "ah", "eh", "hm", "mm"}
ARTICLES = frozenset(("the", "a", "an", "my", "our"))
# Their presence or absence does not change a command.
SMALL_WORDS = ARTICLES | {"to", "of", "in", "at", "for", "by", "and", "it", "this"}
ASIDES = (
    *("please", "kindly", "thanks", "thank you", "for me", "for us", "can you", "could you", "would you", "will you"),
    *("can we", "lets", "i want", "i want you to", "i need", "i need you to", "id like", "i would like", "go ahead"),
    *("now", "right now", "just", "quickly", "basically", "maybe", "like", "you know", "kind of", "sort of"),
    *("hey", "hi", "ok", "okay", "alright", "all right", "oh", "so", "well", "yeah", "yes"),
)
OPENINGS = ("actually", "i mean", "right")  # further on, they correct what was said, or are part of a name
HOUSE_WORDS = frozenset(("everywhere", "home", "house", "apartment", "flat", "rooms", "areas", "floors"))
JOINERS = frozenset(("and", "then"))

_LETTERS_AFTER_A_NUMBER = re.compile(r"[\d.,]+(?=[^\W\d])")  # 2700k
_EVERY = frozenset(("all", "every", "each", "single"))
_PREPOSITIONS = frozenset(("in", "on", "at", "across", "around", "throughout", "over"))
_PLACES = frozenset(("room", "area", "space", "floor"))


class Word(NamedTuple):
    spelling: str
    start: int
    end: int


class Reach(Enum):
    ROOM = "room"
    HOUSE = "house"
    UNCLEAR = "unclear"


def stand_in(kind: str) -> str:
    """One word for all the names of a kind. No word piece has its first letter, so it gets a vector of its own."""
    return "ǂ" + "".join(filter(str.isalnum, kind))[:40]


STRANGER, FIGURE = stand_in("word"), stand_in("number")


def heard_words(text: str) -> list[Word]:
    """Without case, accents or hesitations."""
    found = []
    for start, end in word_spans(text):
        number = _LETTERS_AFTER_A_NUMBER.match(text, start, end)
        for first, after in ((start, number.end()), (number.end(), end)) if number else ((start, end),):
            word = text[first:after]
            spelling = word.lower() if word.isascii() and word.isalnum() else "".join(bare_words(word)) or word
            if spelling not in HESITATIONS:
                found.append(Word(spelling, first, after))
    return found


def spellings(text: str) -> list[str]:
    return [word.spelling for word in heard_words(text)]


def as_seen(spelling: str, vocabulary: Container[str]) -> str:
    """The tagger meets only words that it was trained on, whatever is said."""
    return spelling if spelling in vocabulary else FIGURE if spelling[0].isdigit() else STRANGER


class Asides:
    """Courtesies and filler phrases."""

    def __init__(self, skip_words: Iterable[str]) -> None:
        phrases = "|".join(map(re.escape, sorted({*ASIDES, *skip_words}, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<!\S)(?:{phrases}|^(?:{'|'.join(OPENINGS)}))(?!\S)")

    def others(self, words: Sequence[str]) -> list[int]:
        """The positions of the words that are in none."""
        blanked = self._pattern.sub(lambda found: " " * found[0].count(" "), " ".join(words))
        return [position for position, word in enumerate(blanked.split(" ")) if word]

    def meaningful(self, words: Sequence[str]) -> list[str]:
        return [words[position] for position in self.others(words) if words[position] not in SMALL_WORDS]

    def lead(self, words: Sequence[str]) -> str:
        """The last meaningful word, or nothing."""
        return "".join(self.meaningful(words)[-1:])


def reach_of(said: Sequence[str]) -> Reach:
    """The whole house only when the words say so, and none of them points at one room."""
    places = {word for before, word in pairwise(["", *said]) if word in _PLACES and before not in _EVERY}
    if "floor" in places or "there" in said:
        return Reach.UNCLEAR
    if places or "here" in said or "this" in said:
        return Reach.ROOM
    if not (HOUSE_WORDS | _PLACES).isdisjoint(said) or ("all", "over") in pairwise(said):
        return Reach.HOUSE
    if _EVERY.isdisjoint(said):
        return Reach.ROOM
    return Reach.HOUSE if _PREPOSITIONS.isdisjoint(said) else Reach.UNCLEAR  # `all the lights in` has lost its room
