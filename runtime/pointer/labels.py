"""What a pointer-generator can answer, and where each answer lies in the act CNN's scores."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

Triple = tuple[str, str | None, str | None]  # (act, slot, value)
Pair = tuple[str, str]  # an act and a slot that take a value


class Labels(NamedTuple):
    """The scores are, in order: each triple's logit; each pair's logit that it has some value; each pair's gain.

    A triple's logit rises by its pair's gain, times the weight of the hypotheses that hold its value word for word.
    """

    triples: Sequence[Triple]
    pairs: Sequence[Pair]
    values: Mapping[str, Sequence[str]]  # each slot's values from training, those most often heard first

    @property
    def outputs(self) -> int:
        return len(self.triples) + 2 * len(self.pairs)

    @property
    def slots(self) -> tuple[str, ...]:
        """Those that take values, in the order of the slot CNN's outputs."""
        return tuple(dict.fromkeys(slot for _, slot in self.pairs))

    @property
    def acts(self) -> tuple[str, ...]:
        return tuple(sorted({label[0] for label in (*self.triples, *self.pairs)}))
