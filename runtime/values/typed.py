"""Text to a value of a given type. Imported when the first such value is read, as it loads libraries."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from . import numbers
from .durations import read_duration
from .kinds import Period
from .moments import read_moment

_NUMBER_READERS = {
    "number": numbers.read_number,
    "digits": numbers.read_digits,
    "ordinal": numbers.read_ordinal,
    "percentage": numbers.read_percentage,
    "temperature": numbers.read_temperature,
    "money": numbers.read_money,
}


def read_typed(value_type: str, text: str, language: str, now: datetime, on: date | None = None) -> Any:
    """None if the text is not of that type. `on` is the day of a time that names none."""
    if value_type in _NUMBER_READERS:
        return _NUMBER_READERS[value_type](text, language)
    try:
        if value_type == "duration":
            return read_duration(text, language, now)
        # In `wake me in [ten minutes]`, the slot's own words give a length of time and no direction.
        return read_moment(text, language, now, value_type != "date", on) or read_duration(text, language, now)
    except (OverflowError, ValueError):  # past the year 9999, the 31st of April, or a language that dateparser lacks
        return None


def read_time_among(text: str, others: Sequence[tuple[str, str]], language: str, now: datetime) -> Any:
    """A time, on the day and in the part of the day that the command's `others` give, as (type, text) pairs."""
    values = [(said, read_typed(value_type, said, language, now)) for value_type, said in others]
    days = [value for _, value in values if type(value) is date]
    on = days[0] if len(days) == 1 else None
    alone = read_typed("time", text, language, now, on)
    if isinstance(alone, datetime):
        for said in (said for said, value in values if isinstance(value, Period)):
            if isinstance(together := read_typed("time", f"{said} at {text}", language, now, on), datetime):
                return together
    return alone
