"""`Result.complete`: learned from where sentences end, then calibrated on whether a prefix's meaning holds."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from runtime import Result
from runtime.tagger.model import OUTSIDE
from runtime.text import word_spans

from .languages import Language
from .scoring import spans_of
from .sentences import Sentence

SURE = 0.9
FEWEST_SENTENCES, MOST_SENTENCES = 200, 2000
LARGEST_SHIFT = 2.0

Parse = Callable[[list[str]], list[Result]]


def finished(sentence: Sentence, language: Language) -> list[bool]:
    """For each word: whether only a courtesy or a filler follows."""
    words, tags, idle = sentence.words(), sentence.tags(), language.courtesies + language.fillers
    last = len(words) - 1
    while last and (words[last],) in idle and tags[last] == OUTSIDE:
        last -= 1
    return [position >= last for position in range(len(words))]


def follow(parse_batch: Parse, texts: Sequence[str]) -> list[list[tuple[float, bool]]]:
    """For each word of each text: `complete` up to there, and whether the intent and slots are already the last."""
    prefixes = [[text[:end] for _, end in word_spans(text)] or [""] for text in texts]
    results = iter(parse_batch([prefix for of_text in prefixes for prefix in of_text]))
    followed = []
    for of_text in prefixes:
        growing = [next(results) for _ in of_text]
        meanings = [(result.intent, spans_of(result)) for result in growing]
        followed.append([(result.complete, now == meanings[-1]) for result, now in zip(growing, meanings, strict=True)])
    return followed


def calibrating_shift(parse_batch: Parse, texts: Sequence[str]) -> float:
    """What to add to the logit, so that of the prefixes that reach `SURE`, that share keep their meaning."""
    if len(texts) < FEWEST_SENTENCES:
        return 0.0
    followed = follow(parse_batch, texts[:: 1 + len(texts) // MOST_SENTENCES])
    complete, holds = np.array(sorted((step for steps in followed for step in steps), reverse=True)).T
    enough = np.flatnonzero(holds.cumsum() >= SURE * np.arange(1, len(holds) + 1))
    lowest = float(np.clip(complete[enough[-1] if len(enough) else 0], 1e-4, 1 - 1e-4))
    return float(np.clip(_logit(SURE) - _logit(lowest), -LARGEST_SHIFT, LARGEST_SHIFT))


def _logit(probability: float) -> float:
    return math.log(probability / (1 - probability))
