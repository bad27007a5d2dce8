"""What a pointer-generator can answer, and where each answer lies in the act CNN's scores."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

Triple = tuple[str, str | None, str | None]  # (act, slot, value)
Pair = tuple[str, str]  # an act and a slot that take a value

# The weight of the hypotheses that hold a value word for word; whether any does; whether the system has just said it.
HEARD, LISTED, MENTIONED = range(CUES := 3)


class Labels(NamedTuple):
    """The scores are, in order: each triple's logit; each pair's logit that it has some value; each pair's gains.

    A triple's logit rises by each of its pair's gains, times how far that cue holds for the triple's value.
    """

    triples: Sequence[Triple]
    pairs: Sequence[Pair]
    values: Mapping[str, Sequence[str]]  # each slot's values from training, those most often heard first

    @property
    def outputs(self) -> int:
        return len(self.triples) + (1 + CUES) * len(self.pairs)

    def first_gain(self, pair: int) -> int:
        return len(self.triples) + len(self.pairs) + CUES * pair

    @property
    def slots(self) -> tuple[str, ...]:
        """Those that take values, in the order of the slot CNN's outputs."""
        return tuple(dict.fromkeys(slot for _, slot in self.pairs))

    @property
    def act_of_each(self) -> list[str]:
        """Of each triple, then of each pair."""
        return [act for act, _, _ in self.triples] + [act for act, _ in self.pairs]

    @property
    def acts(self) -> tuple[str, ...]:
        return tuple(sorted(set(self.act_of_each)))
