"""The network's mean probability to the chance that the intent is right."""

from collections.abc import Sequence
from typing import NamedTuple


class Calibration(NamedTuple):
    """Platt scaling: the odds, raised to `power` and multiplied by `factor`."""

    power: float = 1.0
    factor: float = 1.0

    def __call__(self, probability: float) -> float:
        if probability >= 1:
            return 1.0
        odds: float = (probability / (1 - probability)) ** self[0] * self[1]
        return odds / (1 + odds)

    def ranking(
        self, intents: Sequence[str], probabilities: Sequence[float], chosen: int, allowed: bytes
    ) -> list[tuple[str, float]]:
        """The chosen intent, then the others, which share what its confidence leaves."""
        probabilities = list(probabilities)
        order = sorted(range(len(intents)), key=probabilities.__getitem__, reverse=True)
        order.remove(chosen)  # a vote can choose another intent than the likeliest
        top, rest = self(probabilities[chosen]), sum(map(probabilities.__getitem__, order))
        share = (1 - top) / rest if rest else 0.0
        others = [
            (intents[index], part if (part := share * probabilities[index]) < top else top)
            for index in order
            if allowed[index]
        ]
        return [(intents[chosen], top), *others]
