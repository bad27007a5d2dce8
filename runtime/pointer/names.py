"""Names from `set_values`. The network never met them, so it hears a familiar value of the same slot in their place."""

from collections.abc import Iterable, Mapping, Sequence

from .encoding import Words, spell
from .phrases import Phrases, places


class Names:
    """Never changed once made, so that other threads can go on parsing."""

    def __init__(self, trained: Mapping[str, Sequence[Words]], given: Mapping[str, Sequence[Words]]) -> None:
        self._trained, self._given = trained, given
        self.named = {(slot, name) for slot, names in given.items() for name in names}
        new = self.named - {(slot, value) for slot, values in trained.items() for value in values}
        self._slot_of = {name: slot for slot, name in sorted(new, reverse=True)}
        # Trained values too, so that a name is not found inside a longer one of them.
        self._phrases = Phrases([*self._slot_of, *(value for values in trained.values() for value in values)])

    def replacing(self, slot: str, names: Iterable[str]) -> "Names":
        return Names(self._trained, {**self._given, slot: [spell(name) for name in names]})

    def disguise(
        self, hypotheses: dict[Words, float], mentioned: Sequence[Words]
    ) -> tuple[dict[Words, float], dict[Words, Words]]:
        """The hypotheses with stand-ins for names, and the name behind each stand-in."""
        if not self._slot_of:
            return hypotheses, {}
        stand_ins: dict[Words, Words] = {}
        disguised: dict[Words, float] = {}
        for spelled, probability in hypotheses.items():
            words = list(spelled)
            for position, name in reversed(list(self._phrases.within(spelled))):
                if name in self._slot_of:
                    if name not in stand_ins:
                        stand_ins[name] = self._stand_in(name, [*hypotheses, *mentioned, *stand_ins.values()])
                    words[position : position + len(name)] = stand_ins[name]
            disguised[tuple(words)] = disguised.get(tuple(words), 0.0) + probability
        return disguised, {stand_in: name for name, stand_in in stand_ins.items()}

    def _stand_in(self, name: Words, in_use: Sequence[Words]) -> Words:
        """The slot's commonest value that this turn doesn't hold; failing that, the pointer meets the name itself."""
        values = self._trained.get(self._slot_of[name], ())
        return next((value for value in values if value and not any(places(value, used) for used in in_use)), name)
