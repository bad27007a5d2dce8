"""Snips' YAML: `type: intent` and `type: entity` documents, with slots written `[slot:entity](words)`."""

import re
from pathlib import Path
from typing import Any

from runtime.documents import Scalar, Table, place
from runtime.errors import DataError

from . import snips
from .contents import Blank, Contents, Template

_ANNOTATION = re.compile(r"\[([^\[\]:]*)(?::([^\[\]]*))?\](?:\(([^()]*)\))?")


def recognises(documents: list[Any]) -> bool:
    return any(isinstance(document, Table) and _kind(document) in ("intent", "entity") for document in documents)


def read(documents: list[Any], path: Path) -> Contents:
    contents = Contents()
    for document in documents:
        where = place(path, document)
        if not isinstance(document, Table) or _kind(document) not in ("intent", "entity"):
            raise DataError(f"{where}: expected a document with `type: intent` or `type: entity`.")
        if not isinstance(name := document.get("name"), str):
            raise DataError(f"{where}: the {_kind(document)} has no `name`.")
        (_read_intent if _kind(document) == "intent" else _read_entity)(name.strip(), document, path, contents)
    return contents


def _kind(document: Table) -> str:
    return str(document.get("type")).lower()


def _read_intent(name: str, document: Table, path: Path, contents: Contents) -> None:
    for slot in _list(document, "slots", path):
        match slot:
            case {"name": str(slot_name), "entity": str(entity)}:
                snips.link(contents, str(slot_name), str(entity), place(path, slot))
            case _:
                raise DataError(f"{place(path, slot)}: expected a slot of {name!r} with a `name` and an `entity`.")
    if not (utterances := _list(document, "utterances", path)):
        raise DataError(f"{place(path, document)}: the intent {name!r} has no `utterances`.")
    for utterance in utterances:
        where = place(path, utterance if isinstance(utterance, Scalar | Table) else document)
        if not isinstance(utterance, str):
            raise DataError(f"{where}: found {utterance!r:.80}; expected a sentence. Put quotes around it.")
        contents.templates.append(Template(_blanks(utterance.strip(), where, contents), contents.intent(name), where))


def _blanks(utterance: str, where: str, contents: Contents) -> tuple[Blank, ...]:
    first, *rest = _ANNOTATION.split(utterance)
    blanks = [Blank(first)]
    for slot, entity, words, after in zip(*(rest[start::4] for start in range(4)), strict=True):
        if not slot.strip() or (words is None and after.startswith("(")):
            blanks.append(Blank("["))
        if entity:
            snips.link(contents, slot.strip(), entity.strip(), where)
        blanks += [Blank((words or "").strip() or None, slot.strip()), Blank(after)]
    if any(mark in (text or "") for text, slot in blanks if not slot for mark in "[]"):
        raise DataError(f"{where}: an annotation in {utterance!r:.200} is broken; expected [slot:entity](words).")
    return tuple(blanks)


def _read_entity(name: str, document: Table, path: Path, contents: Contents) -> None:
    values = []
    for value in _list(document, "values", path):
        forms = value if isinstance(value, list) else [value]
        if not all(isinstance(form, str) and form.strip() for form in forms):
            raise DataError(f"{place(path, document)}: {name!r} has the value {value!r:.80}; expected text or a list.")
        values.append([form.strip() for form in forms])
    snips.define(contents, name, values, document, place(path, document))


def _list(document: Table, key: str, path: Path) -> list[Any]:
    if not isinstance(items := document.get(key) or [], list):
        raise DataError(f"{place(path, items)}: expected a list under `{key}`, each item starting with `- `.")
    return [item for item in items if item]
