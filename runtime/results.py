"""What a parse returns. All three types are immutable.

They are slotted classes with read-only properties, as frozen dataclasses take longer to build than
a short sentence takes to parse.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

from .values.kinds import Quantity, plain

Ranking = tuple[tuple[str, float], ...]
Heard = Sequence[tuple[str, str]]  # (slot, text)


class Resolver:
    """Stands in for a slot's value until it is first read, as resolving can cost more than a parse."""

    __slots__ = ()

    def resolve(self, slot: str, text: str, others: Heard = ()) -> Any:
        """`others` are the command's other slots: a date among them is the day of a time."""
        return text


class _Record:
    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]]

    def _values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, field) for field in self._fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def __repr__(self) -> str:
        shown = (f"{field}={getattr(self, field)!r}" for field in self._fields if field != "ranking")
        return f"{type(self).__name__}({', '.join(shown)})"

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), self._values()


class Slot(_Record):
    _fields = ("name", "value", "text", "start", "end", "confidence")
    __slots__ = ("_among", "_confidence", "_end", "_name", "_start", "_text", "_value")

    def __init__(
        self, name: str, value: Any, text: str | None, start: int | None, end: int | None, confidence: float
    ) -> None:
        self._name = name
        self._value = value
        self._text = text
        self._start = start
        self._end = end
        self._among: Sequence[tuple[str, str | None, int | None]] = ()
        self._confidence = confidence

    @property
    def name(self) -> str:
        return self._name

    @property
    def value(self) -> Any:
        value = self._value
        if isinstance(value, Resolver):
            others = [(name, text) for name, text, start in self._among if text and start != self._start]
            value = self._value = value.resolve(self._name, self._text or "", others)
        return value

    @property
    def text(self) -> str | None:
        """The words as heard: `result.text[start:end]`. None for a value that was not heard."""
        return self._text

    @property
    def start(self) -> int | None:
        return self._start

    @property
    def end(self) -> int | None:
        return self._end

    @property
    def confidence(self) -> float:
        return self._confidence

    def to_dict(self) -> dict[str, Any]:
        """`value` is in its JSON form; a temperature or an amount of money adds `unit`."""
        value = self.value
        unit = {"unit": value.unit} if isinstance(value, Quantity) else {}
        return {**dict(zip(self._fields, self._values(), strict=True)), "value": plain(value), **unit}


class Command(_Record):
    _fields = ("intent", "confidence", "slots")
    __slots__ = ("_confidence", "_intent", "_slots")

    def __init__(self, intent: str, confidence: float, slots: tuple[Slot, ...]) -> None:
        self._intent = intent
        self._confidence = confidence
        self._slots = slots

    @property
    def intent(self) -> str:
        return self._intent

    @property
    def confidence(self) -> float:
        return self._confidence

    @property
    def slots(self) -> tuple[Slot, ...]:
        slots = self._slots
        # Slots learn of each other here, so that a parse does not pay for it, and by value, which makes no cycle.
        if len(slots) > 1 and not slots[-1]._among:
            among = [(slot._name, slot._text, slot._start) for slot in slots]
            for slot in slots:
                slot._among = among
        return slots

    def to_dict(self) -> dict[str, Any]:
        return {"intent": self.intent, "confidence": self.confidence, "slots": [slot.to_dict() for slot in self.slots]}


class Result(_Record):
    """`intent`, `confidence` and `slots` are the first command's; not understood, they are None, 0 and empty."""

    _fields = ("text", "commands", "ranking", "complete")
    __slots__ = ("_commands", "_complete", "_ranking", "_text")

    def __init__(
        self,
        text: str,
        commands: tuple[Command, ...] = (),
        ranking: Ranking | Callable[[], Iterable[tuple[str, float]]] = (),
        complete: float = 0.0,
    ) -> None:
        """`ranking` may be a function, called on first use: most callers never need the sort."""
        self._text = text
        self._commands = commands
        self._ranking = ranking
        self._complete = complete

    @property
    def text(self) -> str:
        return self._text

    @property
    def commands(self) -> tuple[Command, ...]:
        return self._commands

    @property
    def ranking(self) -> Ranking:
        """(intent, confidence) pairs, best first."""
        ranking = self._ranking
        if callable(ranking):
            ranking = self._ranking = tuple(ranking())
        return ranking

    @property
    def complete(self) -> float:
        """The probability that the speaker has finished."""
        return self._complete

    @property
    def intent(self) -> str | None:
        return self._commands[0].intent if self._commands else None

    @property
    def confidence(self) -> float:
        return self._commands[0].confidence if self._commands else 0.0

    @property
    def slots(self) -> tuple[Slot, ...]:
        return self._commands[0].slots if self._commands else ()

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for `json.dumps`."""
        return {
            "text": self.text,
            "intent": self.intent,
            "confidence": self.confidence,
            "slots": [slot.to_dict() for slot in self.slots],
            "commands": [command.to_dict() for command in self.commands],
            "ranking": [{"intent": intent, "confidence": confidence} for intent, confidence in self.ranking],
            "complete": self.complete,
        }
