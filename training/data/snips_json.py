"""Snips' JSON: a whole data set, or a file of its 2017 benchmark, which maps an intent to its utterances."""

from pathlib import Path
from typing import Any

from runtime.errors import DataError

from . import snips
from .contents import SPLITS, UNSPLIT, Blank, Contents, Template


def recognises(document: Any) -> bool:
    match document:
        case {"intents": dict()}:
            return True
        case dict() if len(document) == 1:
            match list(document.values()):
                case [[{"data": list()}, *_]]:
                    return True
    return False


def read(document: dict[str, Any], path: Path) -> Contents:
    contents = Contents()
    if not isinstance(document.get("intents"), dict):
        ((name, utterances),) = document.items()
        _read_intent(name, utterances, path, SPLITS.get(path.name.partition("_")[0], UNSPLIT), contents)
        return contents
    contents.set_language(str(document.get("language") or ""))
    for name, intent in document["intents"].items():
        _read_intent(name, intent.get("utterances") if isinstance(intent, dict) else None, path, UNSPLIT, contents)
    if not isinstance(entities := document.get("entities", {}), dict):
        raise DataError(f'{path}: expected "entities" to be an object, with a key for each entity.')
    for name, entity in entities.items():
        where = f"{path}, entity {name!r}"
        if not isinstance(entity, dict) or not isinstance(values := entity.get("data", []), list):
            raise DataError(f'{where}: expected an object with a list under "data".')
        snips.define(contents, name, [_forms(value, where) for value in values], entity, str(path))
    return contents


def _read_intent(name: str, utterances: Any, path: Path, split: str, contents: Contents) -> None:
    if not isinstance(utterances, list) or not name.strip():
        raise DataError(f'{path}, intent {name!r}: expected a name, and a list under "utterances".')
    if not utterances:
        contents.note(f"{path}: left out the intent {name!r}, which has no utterances.")
    for number, utterance in enumerate(utterances, 1):
        where = f"{path}, utterance {number} of {name!r}"
        if not isinstance(utterance, dict) or not isinstance(chunks := utterance.get("data"), list):
            raise DataError(f'{where}: expected an object with a list under "data".')
        blanks = tuple(_blank(chunk, where, contents) for chunk in chunks)
        contents.templates.append(Template(blanks, contents.intent(name), where, split))


def _blank(chunk: Any, where: str, contents: Contents) -> Blank:
    if not isinstance(chunk, dict) or not isinstance(text := chunk.get("text"), str):
        raise DataError(f'{where}: found {chunk!r:.80}; expected an object with "text".')
    entity, slot = chunk.get("entity"), chunk.get("slot_name")
    if not isinstance(entity, str | None) or not isinstance(slot, str | None):
        raise DataError(f'{where}: found {chunk!r:.120}; expected names under "entity" and "slot_name".')
    if entity:
        snips.link(contents, slot or entity, entity, where)
    return Blank(text, slot or entity or None)


def _forms(value: Any, where: str) -> list[str]:
    if isinstance(value, dict) and isinstance(synonyms := value.get("synonyms") or [], list):
        forms = [value.get("value"), *synonyms]
        if all(isinstance(form, str | int | float) for form in forms):
            return [text for form in forms if (text := str(form).strip())]
    raise DataError(f'{where}: found {value!r:.80}; expected {{"value": text, "synonyms": [text, ...]}}.')
