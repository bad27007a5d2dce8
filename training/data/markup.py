"""Rasa's annotations inside a sentence: `[hall](room)`, `[lounge](room:living room)`, `[Oslo]{"entity": ...}`."""

import json
import re
from typing import Any

from runtime.errors import DataError

from .contents import UNSPLIT, Contents
from .examples import Example, Span

ROLE_MARK = ":"  # entity `city` in the role `origin` is the slot `city:origin`
_ANNOTATION = re.compile(r"\[([^\[\]]*)\](\([^()]*\)|\{[^{}]*\}|\[\s*(?:\{[^{}]*\}\s*,?\s*)+\])")
_HALF_ANNOTATION = re.compile(r"\][({]|\]\[\{|\] +[({]|\[[^\[\]]*$")
_EXPECTED = 'expected [words](slot) or [words]{"entity": "slot"}'


def add_sentence(contents: Contents, marked: str, intent: str | None, where: str, split: str = UNSPLIT) -> None:
    text, *rest = _ANNOTATION.split(marked.strip())
    spans = []
    for words, label, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if not words.strip():
            raise DataError(f"{where}: the annotation []{label} has no words; {_EXPECTED}.")
        slot = _take_slot(contents, words.strip(), _fields(contents, label, where), where)
        spans.append(Span(slot, len(text) + len(words) - len(words.lstrip()), len(text) + len(words.rstrip())))
        text += words + after
    if _HALF_ANNOTATION.search(text):
        raise DataError(f"{where}: an annotation in {marked.strip()!r:.200} is broken; {_EXPECTED}.")
    if "[" in text:
        contents.note(f"{where}: the brackets in {text!r:.200} name no slot, so they are read as plain text.")
    contents.add(Example(text, intent, tuple(spans)), where, split)


def _fields(contents: Contents, label: str, where: str) -> dict[str, Any]:
    if label.startswith("("):
        entity, colon, value = label[1:-1].partition(":")
        return {"entity": entity, "value": value.strip() if colon else None}
    try:
        parsed = json.loads(label)
    except (ValueError, RecursionError):
        raise DataError(f"{where}: {label} is not valid JSON; {_EXPECTED}, with straight double quotes.") from None
    entities: list[dict[str, Any]] = parsed if isinstance(parsed, list) else [parsed]
    if len(entities) > 1:
        contents.note(f"{where}: words belong to one slot, so all entities but the first in {label} are left out.")
    return entities[0]


def _take_slot(contents: Contents, words: str, fields: dict[str, Any], where: str) -> str:
    """The slot's name. Its entity and the words' value go into `contents`."""
    entity, role, value = fields.get("entity"), fields.get("role"), fields.get("value")
    if not isinstance(entity, str) or not (entity := entity.strip()):
        raise DataError(f"{where}: the annotation of {words!r} names no entity; {_EXPECTED}.")
    if unknown := fields.keys() - {"entity", "role", "value", "group"}:
        raise DataError(f"{where}: found the key {min(unknown)!r}; expected entity, value, role or group.")
    if isinstance(value, list) or (isinstance(value, float) and value - value != 0):
        raise DataError(f"{where}: the value of {words!r} is {value!r}; expected text or a number.")
    if "group" in fields:
        contents.note(f"Entity groups, as on {entity!r}, are left out: slots come in the order that they were said.")
    if value not in (None, ""):
        contents.list_value(entity, words, value, where)
    if role in (None, ""):
        return entity
    contents.entities_of[slot := f"{entity}{ROLE_MARK}{role}"].add(entity)
    return slot
