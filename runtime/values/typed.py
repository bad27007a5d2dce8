"""Text to a value of a given type. Imported when the first such value is read, as it loads libraries."""

from datetime import datetime
from typing import Any

from . import numbers
from .durations import read_duration
from .moments import read_moment

_NUMBER_READERS = {
    "number": numbers.read_number,
    "digits": numbers.read_digits,
    "ordinal": numbers.read_ordinal,
    "percentage": numbers.read_percentage,
    "temperature": numbers.read_temperature,
    "money": numbers.read_money,
}


def read_typed(value_type: str, text: str, language: str, now: datetime) -> Any:
    """None if the text is not of that type."""
    if value_type in _NUMBER_READERS:
        return _NUMBER_READERS[value_type](text, language)
    try:
        moment = None if value_type == "duration" else read_moment(text, language, now, value_type != "date")
        # In `wake me in [ten minutes]`, the slot's own words give a length of time and no direction.
        return moment or read_duration(text, language, now)
    except (OverflowError, ValueError):  # past the year 9999, the 31st of April, or a language that dateparser lacks
        return None
