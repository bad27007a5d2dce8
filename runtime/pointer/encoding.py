"""Hypotheses and context to a network's input. Training and serving both use it."""

from array import array
from collections.abc import Iterable, Mapping, Sequence

from ..inputs import MAX_TEXT_LENGTH, Act
from ..text import normalise, words
from .network import END, LONE, STOP, Heard

Words = tuple[str, ...]
Feature = tuple[str, str | None]  # an act of the system's, with one of its slots or alone

# Hypotheses times the words of the longest: what a padded table would hold. Less likely ones are left out.
MAX_CELLS = MAX_TEXT_LENGTH


def spell(text: str) -> Words:
    """A text's words as vocabularies hold them."""
    return tuple(words(text.lower()) if text.isascii() else map(normalise, words(text)))


def features_of(context: Iterable[Act]) -> list[Feature]:
    return list(dict.fromkeys(feature for act, slot, _ in context for feature in ((act, None), (act, slot))))


def values_of(context: Iterable[Act]) -> list[Words]:
    said = (value for _, _, value in context if isinstance(value, str) and len(value) <= MAX_TEXT_LENGTH)
    return list(dict.fromkeys(map(spell, said)))


def merge(hypotheses: Iterable[tuple[Words, float]]) -> dict[Words, float]:
    """Each distinct wording that is possible at all, and its probability."""
    merged: dict[Words, float] = {}
    longest = 0
    for spelled, probability in hypotheses:
        longest = max(longest, len(spelled))
        if merged and longest * (len(merged) + 1) > MAX_CELLS:
            break
        if probability:
            merged[spelled] = merged.get(spelled, 0.0) + probability
    return merged


def sharpen(hypotheses: Mapping[Words, float], sharpness: float) -> dict[Words, float]:
    """Weights in proportion to `probability ** sharpness`. An empty hypothesis takes its share, and is then dropped."""
    masses = {spelled: probability**sharpness for spelled, probability in hypotheses.items()}
    total = sum(masses.values())
    return {spelled: mass / total for spelled, mass in masses.items() if spelled}


class Encoder:
    def __init__(self, vocabulary: Sequence[str], features: Sequence[Feature]) -> None:
        self._ids = {word: index for index, word in enumerate(vocabulary)}
        self._features = {feature: index for index, feature in enumerate(features, LONE + 1)}

    def word_ids(self, spelled: Iterable[str], unknown: dict[str, int]) -> list[int]:
        """Adds the words that the vocabulary lacks to `unknown`, with their ids for this turn."""
        ids = self._ids
        return [ids[word] if word in ids else unknown.setdefault(word, len(ids) + len(unknown)) for word in spelled]

    def feature_ids(self, context: Iterable[Act], lone: bool) -> list[int]:
        known = [self._features[feature] for feature in features_of(context) if feature in self._features]
        return [LONE, *known] if lone else known

    def encode(self, weights: Mapping[Words, float], features: Sequence[int]) -> tuple[Heard, list[str]]:
        """The turn, and its unknown words in the order of their ids."""
        unknown: dict[str, int] = {}
        ids = [END]
        for spelled in weights:
            ids += self.word_ids(spelled, unknown)
            ids.append(END)
        ids.append(STOP)
        parts = array("i", ids), array("f", weights.values()), array("i", [*features, STOP])
        return Heard(*(part.tobytes() for part in parts)), list(unknown)
