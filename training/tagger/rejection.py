"""What a model stores to know when it doesn't know: a calibration, a threshold, and the doubts that it explains."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from runtime.tagger.calibration import Calibration
from runtime.tagger.doubts import ANY, Doubts
from runtime.tagger.model import OUTSIDE
from runtime.tagger.names import key_of

from .languages import Language
from .sentences import Sentence

HIGHEST_THRESHOLD = 0.5  # above it, a command is likelier right than wrong
RIGHT_ANSWERS_REJECTED = 0.02
FEWEST_FOR_THRESHOLD = 200
REFUSAL_SHARE = 0.25  # of an intent's examples; with more that hold a negation, it is a refusal by nature
PRIOR = 8.0  # nats for a unit of change: a small dev set moves the calibration little


def calibrate(probabilities: Sequence[float], right: Sequence[bool]) -> tuple[Calibration, float]:
    """From a dev set's uncalibrated confidences, and whether each intent was right. Also returns the threshold."""
    clipped, signs = np.clip(probabilities, 1e-4, 1 - 1e-4), np.where(right, 1, -1)
    log_odds = np.log(clipped / (1 - clipped))

    def cost(fit: tuple[float, float]) -> float:
        power, shift = fit
        misfit = np.logaddexp(0, -signs * (power * log_odds + shift)).sum()
        return float(misfit + PRIOR * (np.log(power) ** 2 + shift**2))

    power, shift = min(((power / 20, shift / 10) for power in range(6, 41) for shift in range(-20, 21)), key=cost)
    calibration = Calibration(power, round(float(np.exp(shift)), 4))
    confidences = [calibration(probability) for probability, good in zip(probabilities, right, strict=True) if good]
    if len(confidences) < FEWEST_FOR_THRESHOLD:
        return calibration, HIGHEST_THRESHOLD
    return calibration, round(min(float(np.quantile(confidences, RIGHT_ANSWERS_REJECTED)), HIGHEST_THRESHOLD), 3)


def doubts_in(sentences: Sequence[Sentence], language: Language) -> Doubts:
    doubts = Doubts(language.negations, language.corrections)
    explained, doubted = set(), Counter[str]()
    for sentence in sentences:
        tags = sentence.tags()
        uses = [use for at, use in doubts.uses(list(map(key_of, sentence.words()))) if tags[at] == OUTSIDE]
        explained |= {f"{sentence.intent} {use}" for use in uses}
        doubted[sentence.intent] += bool(uses)
    totals = Counter(sentence.intent for sentence in sentences)
    explained |= {f"{intent} {ANY}" for intent, count in doubted.items() if count > REFUSAL_SHARE * totals[intent]}
    return doubts._replace(explained=frozenset(explained))
