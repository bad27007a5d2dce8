"""Days and longer stretches of the calendar: `friday`, `march 3rd`, `next week`.

dateparser reads calendar dates, and languages other than English. It finds a date in almost any
number, and takes a second to load, so it gets only text that has a date's shape.
"""

import re
from datetime import date, datetime, time, timedelta
from typing import Any

from .durations import UNITS, Length
from .kinds import Period

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_NEAR_DAYS = {"today": 0, "tomorrow": 1, "yesterday": -1, "day after tomorrow": 2, "day before yesterday": -2}
_STEPS = {"this": 0, "current": 0, "coming": 1, "next": 1, "following": 1, "last": -1, "previous": -1, "past": -1}
_STEP = f"(?:(?P<step>{'|'.join(_STEPS)}) )?"
_WEEKDAY = re.compile(rf"{_STEP}(?P<weekday>{'|'.join(_WEEKDAYS)})")
_STRETCH = re.compile(rf"{_STEP}(?P<name>weekend|week|month|year|{'|'.join(_MONTHS)})(?: (?P<year>\d{{4}}))?")
_WITHIN = re.compile(r"(?:(.+) )?((?:this|next|last) (?:week|month|year))(?: (.+))?")
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in _MONTHS) + "|sept"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CALENDAR_DATE = re.compile(rf"(?:(?:{_MONTH}) {_DAY}|{_DAY} (?:{_MONTH}))(?: \d{{4}})?")
_WRITTEN_DATE = re.compile(r"\d\d?/\d\d?(?:/\d\d(?:\d\d)?)?|\d\d?\.\d\d?\.\d{4}")
_SPOKEN_YEAR = re.compile(r"\b(19|20) (\d\d)$")


def read_day(said: str, language: str, now: datetime) -> date | Period | None:
    """`said` is in figures. What names no year, month or week is the next such day."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", said):
        return date.fromisoformat(said)
    if language != "en":
        return _in_another_language(said, language, now)
    said = re.sub(
        r"\b(?:the|of|on|in|for) |\bthis (?=coming|past)|'s?$|(?<=day)s$|(?<=tomorrow)s$|(?<=week)s$", "", said
    )
    if said in _NEAR_DAYS:
        return now.date() + timedelta(_NEAR_DAYS[said])
    if found := _WEEKDAY.fullmatch(said):
        return _weekday(_WEEKDAYS.index(found["weekday"]), found["step"], now.date())
    first, _, rest = said.partition(" ")
    if first in _WEEKDAYS and not _WITHIN.fullmatch(said):
        if re.fullmatch(_DAY, rest):  # friday the 13th
            return _next_day(now, 92, int(rest.rstrip("stndrh")), _WEEKDAYS.index(first))
        day = read_day(rest, language, now)
        return day if isinstance(day, date) and _WEEKDAYS[day.weekday()] == first else None
    return _stretch(_SPOKEN_YEAR.sub(r"\1\2", said), now) or _day_within(said, now) or _calendar_date(said, now)


def midnight(day: date, now: datetime) -> datetime:
    """The start of `day`, in `now`'s time zone."""
    return datetime.combine(day, time(), now.tzinfo)


def _weekday(weekday: int, step: str | None, today: date) -> date:
    ahead = (weekday - today.weekday()) % 7
    if _STEPS.get(step or "") == -1:
        return today + timedelta(ahead - 7)
    return today + timedelta(ahead if step == "this" else ahead or 7)


def _stretch(said: str, now: datetime) -> Period | None:
    today = midnight(now, now)
    if found := re.fullmatch(r"(?:year )?((?:19|20)\d\d)", said):
        return _months(today.replace(int(found[1]), 1, 1), 12)
    if not (found := _STRETCH.fullmatch(said)):
        return None
    name, step = found["name"], _STEPS.get(found["step"], 0)
    if name in _MONTHS:
        ahead = _MONTHS.index(name) + 1 - now.month
        year = now.year + (-(ahead >= 0) if step < 0 else ahead < step)
        return _months(today.replace(int(found["year"] or year), _MONTHS.index(name) + 1, 1), 1)
    if found["year"] or not (found["step"] or name == "weekend"):
        return None
    if name in ("month", "year"):
        months = 1 if name == "month" else 12
        return _months(Length(months).after(today.replace(month=now.month if months == 1 else 1, day=1), step), months)
    if name == "weekend" and found["step"] == "coming" and now.weekday() < 5:
        step = 0
    monday = today + timedelta(7 * step - now.weekday())
    return Period(monday + timedelta(5 if name == "weekend" else 0), monday + timedelta(7))


def _months(start: datetime, months: int) -> Period:
    return Period(start, Length(months).after(start))


def _day_within(said: str, now: datetime) -> date | None:
    """`friday next week`, `the 15th of this month`, `march 3rd next year`."""
    found = _WITHIN.fullmatch(said)
    stretch = found and _stretch(found[2], now)
    if not found or not stretch or not stretch.start or bool(found[1]) == bool(found[3]):
        return None
    day, start = found[1] or found[3], stretch.start.date()
    if found[2].endswith("week"):
        return start + timedelta(_WEEKDAYS.index(day)) if day in _WEEKDAYS else None
    if found[2].endswith("year"):
        return _calendar_date(f"{day} {start.year}", now)
    return start.replace(day=int(day.rstrip("stndrh"))) if re.fullmatch(_DAY, day) else None


def _next_day(now: datetime, within: int, day_of_month: int, weekday: int | None = None) -> date | None:
    coming = (now.date() + timedelta(ahead) for ahead in range(within))
    return next((day for day in coming if day.day == day_of_month and weekday in (None, day.weekday())), None)


def _calendar_date(said: str, now: datetime) -> date | None:
    if found := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)", said):
        return _next_day(now, 62, int(found[1]))
    if _WRITTEN_DATE.fullmatch(said):  # 3/4 is March in one country and April in the next
        readings = {
            _parse(said, "en", now, REQUIRE_PARTS=["day", "month"], DATE_ORDER=order) for order in ("DMY", "MDY")
        }
        readings.discard(None)
        return readings.pop() if len(readings) == 1 else None
    if not _CALENDAR_DATE.fullmatch(said := _SPOKEN_YEAR.sub(r"\1\2", said)):
        return None
    day = _parse(said, "en", now, REQUIRE_PARTS=["day", "month"])
    return day if day and re.search(rf"\b0?{day.day}(?!\d)", said) else None  # not `march 35` as a year


def _in_another_language(said: str, language: str, now: datetime) -> date | None:
    words = said.split()
    if not any(map(str.isdigit, said)):
        return None if not UNITS.keys().isdisjoint(words) else _parse(said, language, now)
    if UNITS.keys().isdisjoint(words):
        return _parse(said, language, now, REQUIRE_PARTS=["day", "month"], PARSERS=["absolute-time"])
    return None


def _parse(said: str, language: str, now: datetime, **settings: Any) -> date | None:
    from dateparser.date import DateDataParser

    base = datetime.combine(now, time())
    settings = {"RELATIVE_BASE": base, "PREFER_DATES_FROM": "future", "TIMEZONE": "UTC", **settings}
    found = DateDataParser(languages=[language], settings=settings).get_date_data(said)
    if not found.date_obj or found.period != "day" or found.date_obj.time() != time():
        return None
    day: date = found.date_obj.date()
    if (day.month, day.day, day.year - 1) == (now.month, now.day, now.year) and str(day.year) not in said:
        return now.date()  # dateparser puts today's own date off for a year
    return day
