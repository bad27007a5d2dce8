"""What speakers and recognisers do to a sentence. Case and punctuation need no noise: the tokeniser drops them."""

import random

from .languages import Language
from .sentences import Sentence, Stretch

# Shares of the sentences.
FILLED, COURTEOUS, DROPPED, MISHEARD, REINTRODUCED = 0.08, 0.04, 0.06, 0.06, 0.5

_SOUND_ALIKE = ("aeiouy", "bp", "dt", "gkc", "sz", "fv", "mn", "lr")


def add_noise(sentence: Sentence, language: Language, rng: random.Random) -> Sentence:
    # A stretch for each word outside a slot, so that noise can fall between any two.
    units = [
        Stretch(slot, unit)
        for slot, words in sentence.stretches
        for unit in ([words] if slot else [(word,) for word in words])
    ]
    for index, (slot, words) in enumerate(units):
        if not slot and words[0] in language.introducers and rng.random() < REINTRODUCED:
            units[index] = Stretch(None, (rng.choice(sorted(language.introducers)),))
    if len(units) > 2 and rng.random() < DROPPED:
        index = rng.randrange(len(units) - 1)
        if not units[index].slot and units[index].words[0] in language.function_words:
            del units[index]
    if rng.random() < MISHEARD:
        index = rng.randrange(len(units))
        slot, words = units[index]
        position = rng.randrange(len(words))
        units[index] = Stretch(slot, (*words[:position], _mishear(words[position], rng), *words[position + 1 :]))
    if language.courtesies and rng.random() < COURTEOUS:
        units.insert(rng.choice((0, len(units))), Stretch(None, rng.choice(language.courtesies)))
    if language.fillers and rng.random() < FILLED:
        for _ in range(rng.choice((1, 1, 2))):
            units.insert(rng.randint(0, len(units)), Stretch(None, rng.choice(language.fillers)))
    return Sentence(sentence.intent, tuple(units))


def _mishear(word: str, rng: random.Random) -> str:
    """Short words stay, as one letter can turn them into their opposites."""
    if len(word) < 4:
        return word
    position = rng.randrange(1, len(word))
    alike = next((group for group in _SOUND_ALIKE if word[position] in group), word[position])
    return word[:position] + rng.choice(alike) + word[position + 1 :]
