"""Turns as words, ready to learn from."""

from collections.abc import Mapping
from typing import NamedTuple

from runtime.inputs import weigh_hypotheses
from runtime.pointer.encoding import Words, merge, spell
from runtime.pointer.labels import Triple

from ..data.turns import Turn
from .recipes import Recipe


class Utterance(NamedTuple):
    hypotheses: dict[Words, float]  # with their probabilities, best first
    transcript: Words | None
    context: tuple[Triple, ...]
    acts: tuple[Triple, ...]

    @classmethod
    def from_turn(cls, turn: Turn, recipe: Recipe, spellings: Mapping[tuple[str | None, Words], str]) -> "Utterance":
        """`spellings` has one way to write each of a slot's values, so that `Thai` and `thai` are one label."""
        weighed = weigh_hypotheses(turn.hypotheses[: recipe.hypotheses])
        hypotheses = merge((spell(text), probability) for text, probability in weighed)
        acts = tuple(
            dict.fromkeys((act, slot, value and spellings[slot, spell(value)]) for act, slot, value in turn.acts)
        )
        if not recipe.extended:
            return cls(hypotheses, None, (), acts)
        return cls(hypotheses, None if turn.transcript is None else spell(turn.transcript), turn.context, acts)

    @property
    def best(self) -> Words:
        return next(iter(self.hypotheses))

    @property
    def sentences(self) -> list[Words]:
        """The best hypothesis and the transcript."""
        return [sentence for sentence in (self.best, self.transcript) if sentence]

    @property
    def values(self) -> list[tuple[str, str]]:
        """(slot, value) pairs."""
        return [(slot, value) for _, slot, value in self.acts if slot is not None and value is not None]
