"""Rasa's NLU YAML (2.0 and 3.x), its config and domain, and our `slot_types` beside them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from runtime.documents import Scalar, Table, place
from runtime.errors import DataError
from runtime.values import TYPES

from . import patterns
from .contents import Contents, Entity
from .files import children
from .markup import add_sentence

_KINDS = ("intent", "synonym", "lookup", "regex")
_READ = ("nlu", "slot_types", "language")
_DIALOGUE = ("stories", "rules", "responses", "forms", "actions", "slots", "intents", "entities", "pipeline")


def project_parts(folder: Path) -> list[Path] | None:
    """The parts of a Rasa project that describe its training data; None for any other folder."""
    found = children(folder)
    settings = [found[name] for name in ("config.yml", "config.yaml", "domain.yml", "domain.yaml") if name in found]
    if not settings or "data" not in found:
        return None
    return [*settings, found["data"]]


def recognises(documents: list[Any]) -> bool:
    return any(isinstance(document, Table) and document.keys() & {*_READ, *_DIALOGUE} for document in documents)


def read(documents: list[Any], path: Path) -> Contents:
    contents = Contents()
    for document in documents:
        if not isinstance(document, Table):
            raise DataError(f"{path}: expected each document to be a mapping with the key `nlu`.")
        if isinstance(language := document.get("language"), str):
            contents.set_language(language)
        if not isinstance(items := document.get("nlu") or [], list):
            raise DataError(f"{place(path, items)}: expected a list under `nlu`, each item starting with `- `.")
        for item in items:
            _read_item(item, path, contents)
        _read_types(document.get("slot_types") or Table(), path, contents)
        for entity in _domain_entities(document):
            contents.entities.setdefault(entity, Entity())
        if unread := [key for key in document if key not in (*_READ, "version", "entities")]:
            contents.note(f"{path}: left out {', '.join(unread)}, as only sentences and slot values are learned.")
    return contents


def _read_item(item: Any, path: Path, contents: Contents) -> None:
    where = place(path, item)
    kinds = [kind for kind in _KINDS if kind in item] if isinstance(item, Table) else []
    if len(kinds) != 1:
        raise DataError(f"{where}: expected an item with exactly one of {', '.join(_KINDS)}; found {item!r:.80}.")
    (kind,) = kinds
    if not isinstance(item[kind], str) or not (name := item[kind].strip()):
        raise DataError(f"{where}: the {kind} has no name. Write `- {kind}: name`.")
    if unknown := item.keys() - {kind, "examples", "metadata"}:
        raise DataError(f"{where}: found the key {min(unknown)!r} under {kind} {name!r}; expected `examples`.")
    examples = list(_examples(item.get("examples"), path, where))
    if not examples:
        contents.note(f"{where}: left out {kind} {name!r}, which has no examples.")
    for text, line in examples:
        if kind == "intent":
            add_sentence(contents, text, contents.intent(name), line)
        elif kind == "synonym":
            contents.synonyms.setdefault(name, {})[text] = None
        elif kind == "lookup":
            contents.list_value(name, text, text, line)
        elif drawn := patterns.samples(text, line):
            contents.entities[name].samples += drawn
        else:
            contents.note(f"{line}: left out the regex {text!r:.80}, since no short value could be drawn from it.")


def _examples(examples: Any, path: Path, where: str) -> Iterator[tuple[str, str]]:
    """Each example and its place, from a block of `- ` lines or from a real list."""
    if isinstance(examples, Scalar):
        if examples.style == ">":
            raise DataError(f"{where}: `examples: >` runs the lines together. Write `examples: |`.")
        for number, line in enumerate(map(str.strip, examples.split("\n")), examples.line):
            if line.startswith("-"):
                if text := line[1:].strip():
                    yield text, f"{path}, line {number}"
            elif line and not line.startswith("#"):
                raise DataError(f"{path}, line {number}: expected `- ` before the example {line!r:.80}.")
    elif isinstance(examples, list):
        for example in filter(None, examples):
            sentence = example.get("text") if isinstance(example, Table) else example
            if not isinstance(sentence, Scalar):
                raise DataError(f"{where}: found the example {example!r:.80}; expected text. Write `examples: |`.")
            yield sentence.strip(), place(path, sentence)
    elif examples is not None:
        raise DataError(f"{where}: expected `examples: |` and then lines that start with `- `.")


def _read_types(types: Any, path: Path, contents: Contents) -> None:
    if not isinstance(types, Table):
        raise DataError(f"{place(path, types)}: expected `slot: type` lines under `slot_types`.")
    for slot, value_type in types.items():
        where = place(path, slot)
        if str(value_type).lower() not in TYPES:
            raise DataError(f"{where}: slot {slot!r} has the type {value_type!r}; expected one of {', '.join(TYPES)}.")
        contents.declare(str(slot), value_type.lower(), where)


def _domain_entities(document: Table) -> list[str]:
    """Each is a name, or a mapping from a name to its roles and groups."""
    entities = document.get("entities")
    listed = entities if isinstance(entities, list) else []
    return [str(name) for entity in listed for name in (entity if isinstance(entity, Table) else [entity])]
