"""Times of day: `7:30 pm`, `seven thirty`, `quarter to nine`, `noon`."""

import re
from typing import NamedTuple

# Hours from the start of the day, the end not included.
PARTS_OF_DAY = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 24)}
_MINUTES = {"half": 30, "quarter": 15, "a quarter": 15, "viertel": 15}
_OFFSET = re.compile(
    r"(?:(?P<named>half|(?:a )?quarter|viertel)|(?P<round>5|10|20|25)|(?P<any>\d\d?) minutes?|(?P<past>\d\d?)(?= past))"
    r" (?:(?P<before>to|till|before|vor)|past|after|nach) (?P<hour>.+)"
)
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?:(?:[:. ]| uhr | h | heures? | uur )(?P<minute>\d\d)(?::(?P<second>\d\d))?)?"
    r"(?: (?P<mark>o'clock|oclock|o clock|uhr|h|heures?|uur))?(?: (?P<half>am|pm|noon|midnight))?"
)
_24_HOURS = re.compile(r" (?:uhr|h|heures?)\b")
_HUNDREDS = re.compile(r"^(\d\d?)(\d\d)\b(?: hours)?")


class Clock(NamedTuple):
    seconds: int  # from the start of the day; the midnight that ends it is 24 hours
    certain: bool  # False: it may as well be twelve hours later


def read_clock(said: str, part_of_day: str | None = None) -> Clock | None:
    """`said` is in figures. `part_of_day` settles a time that has no am or pm."""
    minutes, said = _offset(said.removeprefix("at "))
    said = {"noon": "12 pm", "midday": "12 pm", "midnight": "12 midnight"}.get(said, said)
    if not (found := _CLOCK.fullmatch(_HUNDREDS.sub(r"\1:\2", said))):
        return None
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    half = found["half"] or _half_of_day(hour, part_of_day)
    if hour > 24 or minute > 59 or second > 59 or (hour > 12 and half == "am") or (minutes and minute):
        return None
    if half in ("noon", "midnight") and hour != 12 and found["half"]:
        return None
    certain = bool(half) or hour > 12 or found["hour"].startswith("0") or bool(_24_HOURS.search(said))
    if hour <= 12 and (half or not certain):
        hour = hour % 12 + {"pm": 12, "noon": 12, "midnight": 24}.get(half or "", 0)
    seconds = 3600 * hour + 60 * (minute + minutes) + second
    return Clock(seconds % ((24 if certain else 12) * 3600) if seconds < 0 else seconds, certain)


def _offset(said: str) -> tuple[int, str]:
    """The minutes before or after the hour, and the hour."""
    if found := _OFFSET.fullmatch(said):
        minutes = _MINUTES.get(found["named"]) or int(found["round"] or found["any"] or found["past"])
        return -minutes if found["before"] else minutes, found["hour"]
    first, _, hour = said.partition(" ")
    if first in ("half", "halb"):  # half six is 6:30, and halb sechs is 5:30
        return 30 if first == "half" else -30, hour
    return 0, said


def _half_of_day(hour: int, part_of_day: str | None) -> str | None:
    if part_of_day == "night" and (hour == 12 or hour < 5):
        return "midnight"
    return part_of_day and ("am" if part_of_day == "morning" else "pm")
