"""Lengths of time: `an hour and a half`, `2 min 30`, `three weeks`."""

import re
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from .figures import figures

_MINUTE, _HOUR = 60, 3600


class Length(NamedTuple):
    """Months and days are kept apart, since how long they last depends on the date."""

    months: float = 0
    days: float = 0
    seconds: float = 0

    def after(self, moment: datetime, sign: int = 1) -> datetime:
        """Whole days keep the clock time across a change to summer time; hours are really that long."""
        if self.months:
            from dateutil.relativedelta import relativedelta

            moment += sign * relativedelta(months=int(self.months), days=round(self.months % 1 * 30))
        moment, elapsed = moment + timedelta(sign * self.days), timedelta(seconds=sign * self.seconds)
        if moment.tzinfo:
            return (moment.astimezone(timezone.utc) + elapsed).astimezone(moment.tzinfo)
        return moment + elapsed


UNITS = {
    spoken: length
    for length, words in (
        (Length(seconds=1), "s sec secs second seconds sekunde sekunden seconde secondes seconden segundos secondi"),
        (Length(seconds=_MINUTE), "m min mins minute minutes minuten minuut minuto minutos minuti minutter"),
        (Length(seconds=_HOUR), "h hr hrs hour hours stunde stunden heure heures hora horas ora ore uur"),
        (Length(days=1), "d day days tag tage tagen jour jours día días dia dias giorno giorni dag dagen"),
        (Length(days=7), "week weeks woche wochen semaine semaines semana semanas settimana settimane weken"),
        (Length(days=14), "fortnight"),
        (Length(months=1), "month months monat monate monaten mois mes meses mese mesi maand maanden"),
        (Length(months=12), "year years jahr jahre jahren ans año años ano anos anno anni jaar"),
    )
    for spoken in words.split()
}
_AMOUNTS = (
    (re.compile(r"\b(?:a )?half(?: of)?(?: an?)?\b|\b(?:eine[rn]? )?halben?\b"), "0.5"),
    (re.compile(r"\b3 quarters(?: of)? an?\b"), "0.75"),
    (re.compile(r"\b(?:a |1 )?quarter(?: of)?(?: an?)?\b"), "0.25"),
    (re.compile(r"\b(?:an?|eine?[rmn]?|une?|una|een)\b"), "1"),
)
_PART = re.compile(r"(\d{1,9}(?:\.\d+)?)(?: (?!(?:and|und|et|y|e|en)\b)([^\W\d]+))?(?: (?:and|und|et|y|e|en))?(?: |$)")


def read_duration(text: str, language: str, now: datetime) -> timedelta | None:
    said = re.sub(r"^(?:(?:for|in|about|around|another|für) )+", "", duration_figures(text, language))
    if (length := length_of(said)) is None:
        return None
    return Length(length.months).after(now) - now + timedelta(length.days, length.seconds)


def duration_figures(text: str, language: str) -> str:
    """In `a twenty second timer`, `second` is no ordinal."""
    return figures(re.sub(r"\b(second|seconde|segundo)\b", r"\1s", text, flags=re.IGNORECASE), language)


def length_of(said: str) -> Length | None:
    for pattern, amount in _AMOUNTS:
        said = pattern.sub(amount, said)
    total, position, previous = Length(), 0, None
    while position < len(said):
        if not (part := _PART.match(said, position)):
            return None
        amount_said, position = float(part[1]), part.end()
        unit = UNITS.get(part[2]) if part[2] else _implied_unit(amount_said, previous, position == len(said))
        if unit is None or (part[2] and previous and unit >= previous):
            return None
        total = Length(*(so_far + amount_said * size for so_far, size in zip(total, unit, strict=True)))
        previous = unit
    return total if previous else None


def _implied_unit(amount: float, previous: Length | None, last: bool) -> Length | None:
    """Of the last number in `an hour and a half` and `one hour thirty`."""
    if previous is None or not last:
        return None
    if amount < 1:
        return previous
    return Length(seconds=previous.seconds / 60) if previous.seconds in (_MINUTE, _HOUR) and amount < 60 else None
