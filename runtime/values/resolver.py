"""The resolver that the engine hands to each parse."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from ..results import Resolver
from .slot import SlotResolver


class ResolverAt(Resolver):
    """The values and the time of one parse. `now` may be a timestamp, which is cheaper to take than a datetime."""

    __slots__ = ("_now", "_slots")

    def __init__(self, slots: Mapping[str, SlotResolver], now: datetime | float) -> None:
        self._slots = slots
        self._now = now

    def resolve(self, slot: str, text: str) -> Any:
        if slot not in self._slots:
            return text
        now = self._now
        return self._slots[slot].resolve(text, now if isinstance(now, datetime) else datetime.fromtimestamp(int(now)))
