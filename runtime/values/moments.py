"""Dates, times and periods, relative to `now`: `tomorrow at five`, `in ten minutes`, `this evening`."""

import re
from datetime import date, datetime, timedelta

from .clock import PARTS_OF_DAY, Clock, read_clock
from .days import midnight, read_day
from .durations import Length, duration_figures, length_of
from .figures import figures
from .kinds import Period

Moment = date | datetime | Period
_MOST_WORDS = 16
_HALF_DAY = timedelta(hours=12)
_EARLIEST_BARE_HOUR = 6  # `friday at 3` is in the afternoon
_SPELLINGS = (
    (re.compile(r"\b([ap]) m\b"), r"\1m"),
    (re.compile(r"\btonight(?:'?s)?"), "today night"),
    (re.compile(r"\b(?:last night)(?:'s)?"), "yesterday night"),
    (re.compile(r"\bthis (morning|afternoon|evening)(?:'s)?"), r"today \1"),
    (re.compile(r"\b(?:morgens|früh|vormittags?)\b"), "morning"),
    (re.compile(r"\bnachmittags?\b"), "afternoon"),
    (re.compile(r"\babends?\b"), "evening"),
    (re.compile(r"\bnachts?\b"), "night"),
    (re.compile(r"^am |\b(?:nächste|kommende|diese)[nr] (?=\w+tag\b|mittwoch)"), ""),
    (re.compile(r"\b(?:around|about|exactly|sharp|à)\b ?"), ""),
)
_PART_OF_DAY = re.compile(rf"\b(?:in |at )?(?:the )?({'|'.join(PARTS_OF_DAY)})\b")
_AHEAD = re.compile(r"(?:in|after|dans|en|tra|fra|over) (.+?)(?:'?s? time)?|(.+) (?:from now|from today|later)")
_AGO = re.compile(r"(.+) (?:ago|fa|geleden)|(?:vor|il y a|hace) (.+)")
_RECENT = re.compile(r"(?:(?:in|for|over) )?(?:the )?(?:(next|coming)|last|past) (.+)")
_RANGE = re.compile(r"(?:between (.+) and (.+))|(?:from )?(.+?) (?:to|until|till|through|-) (.+)")
_OPEN = re.compile(r"(?:(before|by|until|till)|after|from) (.+)")


def read_moment(
    text: str, language: str, now: datetime, bare_number_is_hour: bool = True, on: date | None = None
) -> Moment | None:
    """`on` is the day of a time that names none."""
    said = figures(text, language)
    if said.count(" ") >= _MOST_WORDS:
        return None
    if said in ("now", "right now"):
        return now
    for pattern, replacement in _SPELLINGS:
        said = pattern.sub(replacement, said).strip()
    if not bare_number_is_hour and re.fullmatch(r"[\d ]+", said):
        return read_day(said, language, now)
    return (
        _point(said, language, now, on)
        or _relative(duration_figures(text, language), now)
        or _bounded(said, language, now, on)
    )


def _relative(said: str, now: datetime) -> Moment | None:
    for pattern, sign in ((_AHEAD, 1), (_AGO, -1)):
        if (found := pattern.fullmatch(said)) and (length := _length(found[1] or found[2])):
            moment = length.after(now, sign)
            return moment if length.seconds or length.days % 1 else moment.date()
    if (found := _RECENT.fullmatch(said)) and (length := _length(found[2])):
        return Period(now, length.after(now)) if found[1] else Period(length.after(now, -1), now)
    return None


def _length(said: str) -> Length | None:
    """`hour` is one hour in `the next hour`."""
    return length_of(said) or length_of(f"1 {said}")


def _point(said: str, language: str, now: datetime, on: date | None = None) -> Moment | None:
    """A day, a part of a day and a time of day, each optional and in any order."""
    part = found[1] if (found := _PART_OF_DAY.search(said)) else None
    words = _PART_OF_DAY.sub("", said, count=1).split()
    if not words:
        return _part_of_day(part, on, now) if part else None
    whole = " ".join(words)
    if (clock := read_clock(whole, part)) and not re.fullmatch(r"(?:19|20)\d\d", whole):
        return _time_on(on, clock, now) if on else _next_time(clock, now)
    if day := _day(whole, language, now):
        return day if not part else _part_of_day(part, day, now) if isinstance(day, date) else None
    # The longest time of day first, so that `march 3rd 7 30` is not the year 7.
    for size in range(len(words) - 1, 0, -1):
        for clock_words, day_words in ((words[-size:], words[:-size]), (words[:size], words[size:])):
            clock = read_clock(" ".join(clock_words), part)
            if clock and isinstance(day := _day(" ".join(day_words), language, now), date):
                return _time_on(day, clock, now)
    return None


def _day(said: str, language: str, now: datetime) -> date | Period | None:
    day = read_day(said, language, now) or _relative(said, now)
    return None if isinstance(day, datetime) else day


def _next_time(clock: Clock, now: datetime) -> datetime:
    step = 2 * _HALF_DAY if clock.certain else _HALF_DAY
    moment = midnight(now, now) + timedelta(seconds=clock.seconds) % step
    while moment < now.replace(second=0, microsecond=0):
        moment += step
    return moment


def _time_on(day: date, clock: Clock, now: datetime) -> datetime:
    moment = midnight(day, now) + timedelta(seconds=clock.seconds)
    if not clock.certain and (moment.hour < _EARLIEST_BARE_HOUR or (day == now.date() and moment < now)):
        return moment + _HALF_DAY
    return moment


def _part_of_day(part: str, day: date | None, now: datetime) -> Period:
    start, end = (timedelta(hours=hour) for hour in PARTS_OF_DAY[part])
    first = midnight(day or now, now)
    if day is None and first + end <= now:
        first += timedelta(1)
    return Period(first + start, first + end)


def _bounded(said: str, language: str, now: datetime, on: date | None) -> Period | None:
    """`between three and four pm`, `monday to friday`, `after six pm`."""
    if found := _RANGE.fullmatch(said):
        first, last = found[1] or found[3], found[2] or found[4]
        closing = read_clock(last)
        if closing and closing.certain and (opening := read_clock(first)) and not opening.certain:
            first += " pm" if opening.seconds + 12 * 3600 < closing.seconds else " am"
        start = _edges(_point(first, language, now, on), now).start
        end = _edges(_point(last, language, start), now).end if start else None
        return Period(start, end) if start and end and start < end else None
    if found := _OPEN.fullmatch(said):
        start, end = _edges(_point(found[2], language, now, on), now)
        if start and found[1]:
            return Period(None, start if found[1] == "before" else end)
        if start:
            return Period(end if said.startswith("after") else start, None)
    return None


def _edges(moment: Moment | None, now: datetime) -> Period:
    if isinstance(moment, Period):
        return moment
    if moment is None or isinstance(moment, datetime):
        return Period(moment, moment)
    return Period(start := midnight(moment, now), start + timedelta(1))
