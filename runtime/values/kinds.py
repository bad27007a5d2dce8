"""The values that Python has no type for, and every value's JSON form."""

from datetime import date, datetime, timedelta
from typing import Any, NamedTuple


class Quantity(float):
    """A temperature or an amount of money: a float, with the `unit` that was said, or None."""

    __slots__ = ("_unit",)
    _unit: str | None

    def __new__(cls, amount: float, unit: str | None = None) -> "Quantity":
        quantity = super().__new__(cls, amount)
        quantity._unit = unit
        return quantity

    @property
    def unit(self) -> str | None:
        return self._unit

    def __repr__(self) -> str:
        return f"Quantity({self}, {self.unit!r})"

    def __str__(self) -> str:
        return float.__repr__(self).removesuffix(".0")

    def __reduce__(self) -> tuple[type, tuple[float, str | None]]:
        return Quantity, (float(self), self.unit)


class Period(NamedTuple):
    """From `start` up to, but not including, `end`. An open side is None."""

    start: datetime | None
    end: datetime | None


def plain(value: Any) -> Any:
    """Dates and times as ISO 8601, durations in seconds, periods as `from` and `to`."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        value = Quantity(value.total_seconds())
    if isinstance(value, Quantity):
        return int(value) if value.is_integer() else float(value)
    if isinstance(value, Period):
        return {"from": plain(value.start), "to": plain(value.end)}
    return value
