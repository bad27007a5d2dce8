"""Numbers, amounts, durations, dates and times, as they are said and written."""

import json
import pickle
from datetime import date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runtime import Command, Period, Quantity, Slot
from runtime.inputs import MAX_TEXT_LENGTH
from runtime.values.kinds import plain
from runtime.values.resolver import ResolverAt
from runtime.values.slot import PARSED_TYPES, SlotResolver, SlotValues
from runtime.values.typed import read_typed

NOW = datetime(2027, 1, 5, 17, 30)  # a Tuesday
DIGIT_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def read(value_type, text, language="en", now=NOW):
    return read_typed(value_type, text, language, now)


def january(day, hour=0, minute=0):
    return datetime(2027, 1, day, hour, minute)


@pytest.mark.parametrize(
    ("value_type", "text", "expected"),
    [
        ("number", "forty five", 45),
        ("number", "Forty-five.", 45),
        ("number", "7 point 5", 7.5),
        ("number", "seven point twenty five", 7.25),
        ("number", "zero point oh five", 0.05),
        ("number", "- 18", -18),
        ("number", "−3", -3),
        ("number", "minus twenty one point five", -21.5),
        ("number", "gate12", 12),
        ("number", "a hundred and five", 105),
        ("number", "two point five million", 2_500_000),
        ("number", "half a million", 500_000),
        ("number", "two and a half", 2.5),
        ("number", "1½", 1.5),
        ("number", "1,250", 1250),
        ("number", "four oh four", 404),
        ("number", "nineteen ninety nine", 1999),
        ("number", "uh twenty um one", 21),
        ("number", "zero", 0),
        ("number", "zero zero seven", "007"),
        ("digits", "oh seven nine double one", "07911"),
        ("digits", "555-1234", "5551234"),
        ("ordinal", "the twenty second", 22),
        ("ordinal", "3rd", 3),
        ("percentage", "to forty percent", 40),
        ("percentage", "12.5%", 12.5),
        ("percentage", "half", 50),
        ("duration", "twenty second", timedelta(seconds=20)),
        ("duration", "an hour and a half", timedelta(minutes=90)),
        ("duration", "one hour thirty", timedelta(minutes=90)),
        ("duration", "1h30m", timedelta(minutes=90)),
        ("duration", "three quarters of an hour", timedelta(minutes=45)),
        ("duration", "one hour, five minutes and two seconds", timedelta(seconds=3902)),
        ("duration", "two months", timedelta(days=59)),
        ("date", "today's", date(2027, 1, 5)),
        ("date", "the day after tomorrow", date(2027, 1, 7)),
        ("date", "friday", date(2027, 1, 8)),
        ("date", "tuesday", date(2027, 1, 12)),
        ("date", "this tuesday", date(2027, 1, 5)),
        ("date", "last friday", date(2027, 1, 1)),
        ("date", "friday next week", date(2027, 1, 15)),
        ("date", "march twenty first", date(2027, 3, 21)),
        ("date", "january fifth", date(2027, 1, 5)),
        ("date", "january fourth", date(2028, 1, 4)),
        ("date", "fifth of may twenty seventeen", date(2017, 5, 5)),
        ("date", "the twenty second", date(2027, 1, 22)),
        ("date", "friday the twelfth", date(2027, 2, 12)),
        ("datetime", "in twenty four hours", january(6, 17, 30)),
        ("date", "25/12/2027", date(2027, 12, 25)),
        ("date", "two days ago", date(2027, 1, 3)),
        ("date", "this weekend", Period(january(9), january(11))),
        ("date", "next week", Period(january(11), january(18))),
        ("date", "last month", Period(datetime(2026, 12, 1), january(1))),
        ("date", "twenty seventeen", Period(datetime(2017, 1, 1), datetime(2018, 1, 1))),
        ("time", "five p. m.", january(6, 17)),
        ("time", "six o'clock", january(5, 18)),
        ("time", "seven oh five", january(5, 19, 5)),
        ("time", "07:15", january(6, 7, 15)),
        ("time", "quarter to one pm", january(6, 12, 45)),
        ("time", "half past six in the morning", january(6, 6, 30)),
        ("time", "twelve am", january(6)),
        ("time", "noon", january(6, 12)),
        ("time", "in twenty seconds", NOW + timedelta(seconds=20)),
        ("time", "ten minutes", timedelta(minutes=10)),
        ("time", "tonight", Period(january(5, 18), january(6))),
        ("time", "between three and four p. m.", Period(january(6, 15), january(6, 16))),
        ("time", "after six pm", Period(january(5, 18), None)),
        ("datetime", "tomorrow at 9", january(6, 9)),
        ("datetime", "at 3 on friday", january(8, 15)),
        ("datetime", "january 20 at 10", january(20, 10)),
        ("datetime", "nine at night", january(5, 21)),
        ("datetime", "tonight at one", january(6, 1)),
        ("datetime", "friday at midnight", january(9)),
        ("datetime", "march third at seven thirty pm", datetime(2027, 3, 3, 19, 30)),
    ],
)
def test_value(value_type, text, expected):
    value = read(value_type, text)
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("value_type", "text", "amount", "unit"),
    [
        ("temperature", "21°C", 21, "celsius"),
        ("temperature", "sixty eight degrees fahrenheit", 68, "fahrenheit"),
        ("temperature", "5º", 5, None),
        ("temperature", "five below zero", -5, None),
        ("temperature", "twenty one and a half degrees", 21.5, None),
        ("money", "$1,200.50", 1200.5, "dollar"),
        ("money", "ten euros and five cents", 10.05, "euro"),
        ("money", "five pounds fifty", 5.5, "pound"),
        ("money", "fifty cents", 0.5, None),
    ],
)
def test_amount_with_its_unit(value_type, text, amount, unit):
    value = pickle.loads(pickle.dumps(read(value_type, text)))
    assert (value, value.unit) == (amount, unit)


@pytest.mark.parametrize(
    ("value_type", "text"),
    [
        ("number", "a few hundred"),
        ("number", "less than five"),
        ("number", "3-5"),
        ("number", "10 20"),
        ("number", "1,5"),
        ("percentage", "a bit"),
        ("money", "five ninety nine"),
        ("duration", "five"),
        ("duration", "1:30"),
        ("date", "3/4/2027"),
        ("date", "february thirtieth"),
        ("date", "march 35"),
        ("date", "monday the twelfth of january"),
        ("date", "every monday"),
        ("date", "ten"),
        ("time", "25:00"),
        ("time", "13 am"),
        ("time", "in 999999999 years"),
    ],
)
def test_what_is_unclear_is_not_guessed(value_type, text):
    assert read(value_type, text) is None


@pytest.mark.parametrize(
    ("language", "value_type", "text", "expected"),
    [
        ("de", "number", "einundzwanzig komma fünf", 21.5),
        ("de", "number", "1.000", 1000),
        ("de", "duration", "eine halbe stunde", timedelta(minutes=30)),
        ("de", "datetime", "morgen um neun uhr", january(6, 9)),
        ("de", "time", "halb acht", january(5, 19, 30)),
        ("de", "date", "3.4.2027", date(2027, 4, 3)),
        ("pt", "number", "vinte e um", 21),
        ("fr", "number", "quatre-vingt-dix", 90),
        ("es", "datetime", "a las 9", None),
        ("zh", "date", "明天", date(2027, 1, 6)),
        ("xx", "number", "12", 12),
        ("xx", "date", "someday", None),
    ],
)
def test_other_languages(language, value_type, text, expected):
    assert read(value_type, text, language) == expected


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ([("time", "seven am"), ("date", "friday")], january(8, 7)),
        ([("time", "seven"), ("date", "tomorrow")], january(6, 7)),
        ([("time", "seven"), ("date", "tomorrow"), ("time", "evening")], january(6, 19)),
        ([("time", "nine"), ("date", "monday night")], january(11, 21)),
        ([("time", "morning"), ("date", "friday")], Period(january(8, 6), january(8, 12))),
        ([("time", "between three and four pm"), ("date", "friday")], Period(january(8, 15), january(8, 16))),
        ([("time", "in an hour"), ("date", "today")], january(5, 18, 30)),
    ],
)
def test_a_time_falls_on_the_date_of_its_command(heard, expected):
    resolver = ResolverAt({name: SlotResolver(SlotValues(name), "en") for name in ("date", "time")}, NOW)
    slots = tuple(Slot(name, resolver, text, start, start + 1, 1.0) for start, (name, text) in enumerate(heard))
    assert Command("wake", 1.0, slots).slots[0].value == expected


def test_times_keep_the_zone_of_now_across_a_change_of_clocks():
    now = datetime(2027, 3, 27, 23, 0, tzinfo=ZoneInfo("Europe/Berlin"))
    assert read("time", "seven am", now=now).isoformat() == "2027-03-28T07:00:00+02:00"
    assert read("time", "in five hours", now=now).astimezone(timezone.utc) - now == timedelta(hours=5)


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789", min_size=1, max_size=60))
def test_no_spoken_digit_is_lost(digits):
    spoken = " ".join(DIGIT_WORDS[int(digit)] for digit in digits)
    assert read("digits", spoken) == str(read("number", spoken)) == digits


def test_a_number_as_long_as_the_longest_text_keeps_its_digits():
    digits = "1234567890" * (MAX_TEXT_LENGTH // 10)
    assert read("number", digits) == digits


PIECES = "0 1 12 24 31 60 2027 7:30 1.5 1/0 9999-99-99 - ° % $ ² ٤ ½ a an and half quarter point oh million second "
PIECES += "hours months at in to past between from next last this night pm am noon may friday week 31st ago \ud800"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=6), st.sampled_from(["en", "de"]))
def test_any_text_gives_a_json_value_or_none(pieces, language):
    for value_type in PARSED_TYPES:
        value = plain(read(value_type, " ".join(pieces), language))
        assert json.loads(json.dumps(value, allow_nan=False)) == value


def test_json_forms():
    values = [date(2027, 1, 6), january(6, 9), timedelta(minutes=2), Quantity(21, "celsius"), Period(january(6), None)]
    assert json.dumps(list(map(plain, values))) == (
        '["2027-01-06", "2027-01-06T09:00:00", 120, 21, {"from": "2027-01-06T00:00:00", "to": null}]'
    )
