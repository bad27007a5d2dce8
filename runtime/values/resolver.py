"""The resolver that the engine hands to each parse."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from ..results import Heard, Resolver
from .slot import SlotResolver

_TIMES = ("date", "time")


class ResolverAt(Resolver):
    """The values and the time of one parse. `now` may be a timestamp, which is cheaper to take than a datetime."""

    __slots__ = ("_now", "_slots")

    def __init__(self, slots: Mapping[str, SlotResolver], now: datetime | float) -> None:
        self._slots = slots
        self._now = now

    def resolve(self, slot: str, text: str, others: Heard = ()) -> Any:
        slots, now = self._slots, self._now
        if slot not in slots:
            return text
        times = [(slots[name].type, said) for name, said in others if name in slots and slots[name].type in _TIMES]
        return slots[slot].resolve(text, now if isinstance(now, datetime) else datetime.fromtimestamp(int(now)), times)
