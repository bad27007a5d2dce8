"""The report's figures, from the cases."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .cases import Case

THRESHOLDS = tuple(step / 100 for step in range(101))


class Tally(NamedTuple):
    name: str
    expected: int
    found: int
    right: int

    @property
    def precision(self) -> float | None:
        return 100 * self.right / self.found if self.found else None

    @property
    def recall(self) -> float | None:
        return 100 * self.right / self.expected if self.expected else None

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.expected + self.found)


def by_intent(cases: Sequence[Case], nothing: str) -> list[Tally]:
    """`nothing` names the row of sentences that are not understood."""
    pairs = [(case.expected.intents or {nothing}, case.found.intents or {nothing}) for case in cases]
    return _tallies(
        (name for expected, _ in pairs for name in expected),
        (name for _, found in pairs for name in found),
        (name for expected, found in pairs for name in expected if name in found),
    )


def by_slot(cases: Sequence[Case]) -> list[Tally]:
    return _tallies(
        (filling.slot for case in cases for filling in case.expected.slots.elements()),
        (filling.slot for case in cases for filling in case.found.slots.elements()),
        (filling.slot for case in cases for filling in (case.expected.slots & case.found.slots).elements()),
    )


def threshold_curves(cases: Sequence[Case]) -> dict[str, list[float]]:
    """Percentages at each of `THRESHOLDS`. Right and wrong go by the intent."""
    in_scope = [case for case in cases if case.expected.intents]
    out_of_scope = [case for case in cases if not case.expected.intents]
    curves = {}
    if in_scope:
        right = [case for case in in_scope if case.unrejected.intents == case.expected.intents]
        wrong = [case for case in in_scope if case.unrejected.intents != case.expected.intents]
        curves["Right intent"] = _answered(right, len(in_scope))
        curves["Wrong intent"] = _answered(wrong, len(in_scope))
    if out_of_scope:
        curves["Out of scope, yet answered"] = _answered(out_of_scope, len(out_of_scope))
    return curves


def _answered(cases: Sequence[Case], among: int) -> list[float]:
    confidences = np.sort([case.confidence for case in cases if case.unrejected.intents])
    return [100 * (len(confidences) - int(below)) / among for below in np.searchsorted(confidences, THRESHOLDS)]


def _tallies(expected: Iterable[str], found: Iterable[str], right: Iterable[str]) -> list[Tally]:
    """The worst first."""
    counts = Counter(expected), Counter(found), Counter(right)
    tallies = (Tally(name, *(count[name] for count in counts)) for name in counts[0].keys() | counts[1].keys())
    return sorted(tallies, key=lambda tally: (tally.f1, tally.name))
