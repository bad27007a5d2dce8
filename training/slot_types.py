"""The type of a slot that declares none, from its examples."""

import re
from collections import Counter
from datetime import date, datetime
from operator import ne
from statistics import fmean

from runtime.text import words
from runtime.values.numbers import is_spelled_out
from runtime.values.spelling import bare_words
from runtime.values.typed import read_typed

from .data.definitions import SlotDefinition

# Narrowest first: `20` is a number, though it could be a temperature or an hour.
_TRIED = ("number", "ordinal", "percentage", "temperature", "money", "duration", "datetime", "date")
_FREE_TEXT_NAMES = {"body", "caption", "comment", "content", "description", "message", "note", "query", "subject"}
_FREE_TEXT_NAMES |= {"text", "title"}
_WORDS_OF_FREE_TEXT = 4
_WORDS_OF_A_TITLE = 3
_SHARE_OF_ONE_OFFS = 0.7
_MANY_VALUES = 10
_ANY_DAY, _OTHER_DAY = datetime(2024, 1, 1), date(2024, 6, 1)


def infer_type(slot: str, annotated: Counter[str], definition: SlotDefinition, language: str) -> str:
    examples = list(dict.fromkeys([*annotated, *definition.values, *definition.samples]))
    meant = [str(definition.values.get(spoken, spoken)) for spoken in examples]
    if parsed := _parsed_type(meant, bool(definition.samples), language):
        return parsed
    if definition.samples:
        return "open"
    if definition.values:
        return "list"
    length = fmean(len(words(spoken)) for spoken in annotated.elements())
    if length >= _WORDS_OF_FREE_TEXT or not _FREE_TEXT_NAMES.isdisjoint(_name_parts(slot)):
        return "text"
    # The share of values seen once estimates how often a new one will be met (Good and Turing).
    counts = Counter("".join(bare_words(spoken)) for spoken in annotated.elements())
    one_offs = list(counts.values()).count(1) / counts.total()
    mostly_new = one_offs >= _SHARE_OF_ONE_OFFS and (len(counts) >= _MANY_VALUES or length > 1.5)
    return "open" if mostly_new or length >= _WORDS_OF_A_TITLE else "list"


def _parsed_type(examples: list[str], from_pattern: bool, language: str) -> str | None:
    def all_are(value_type: str) -> bool:
        return all(read_typed(value_type, text, language, _ANY_DAY) is not None for text in examples)

    if all_are("digits") and (from_pattern or any(is_spelled_out(text, language) for text in examples)):
        return "digits"
    found = None if from_pattern else next(filter(all_are, _TRIED), None)
    if found != "datetime":
        return found
    values = [read_typed(found, text, language, _ANY_DAY) for text in examples]
    if not any(isinstance(value, datetime) for value in values):
        return "date"
    # A time of day names no day of its own, so it falls on whichever day it is given.
    moved = [read_typed(found, text, language, _ANY_DAY, on=_OTHER_DAY) for text in examples]
    return "time" if all(map(ne, values, moved)) else "datetime"


def _name_parts(slot: str) -> list[str]:
    """`albumTitle` and `album_title` alike."""
    return [part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", slot)]
