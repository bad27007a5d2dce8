"""The lists that templates refer to, checked, and narrowed to the values that a block's context allows."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from hassil.expression import INLINE_RANGE_PATTERN, Sentence

from runtime.documents import place, plain_node
from runtime.errors import DataError
from runtime.home_assistant.grammar import HOME_LISTS, NAME, SlotList
from runtime.home_assistant.wording import spellings
from runtime.values.names import MAX_NAMES

from .hassil_expressions import Template, parse
from .hassil_files import field

LONGEST_TAGGED_LIST = 50  # spoken forms; a longer list is looked up, as a home's names are
MAX_SPOKEN_FORMS = 1_000  # of one value
LARGEST_NUMBER = 10**15


class Definition(NamedTuple):
    slot_list: SlotList
    contexts: Mapping[str, Mapping[str, Any]]  # by spoken form


class Context(NamedTuple):
    """What a block asks of the values that it matches."""

    required: Mapping[str, Any]
    excluded: Mapping[str, Any]

    def allows(self, context: Mapping[str, Any]) -> bool:
        return all(
            value in as_list(self.required.get(key) or value) and value not in as_list(self.excluded.get(key, []))
            for key, value in context.items()
        )


def as_list(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = value.get("value", [])
    return value if isinstance(value, list) else [value]


def built_in(name: str) -> Definition | None:
    """A list that needs no file: the home's own, or a range written in the template."""
    if found := INLINE_RANGE_PATTERN.match(name):
        low, high = sorted(min(int(bound), LARGEST_NUMBER) for bound in found.groups()[:2])
        return Definition(SlotList("range", low=low, high=high), {})
    return Definition(SlotList("names"), {}) if name in HOME_LISTS else None


def define(name: str, node: Any, rules: Mapping[str, Sentence], path: Path) -> Definition:
    where = place(path, name)
    if bounds := field(node, "range", dict, path):
        return Definition(_range(bounds, where), {})
    if node.get("wildcard") and "values" not in node:
        return Definition(SlotList("wildcard"), {})
    values, contexts = {}, {}
    for item in field(node, "values", list, path):
        entry = item if isinstance(item, dict) else {"in": item}
        item_where = place(path, item) if item else where
        for spoken in Template(parse(entry.get("in"), item_where), rules, item_where).sentences(MAX_SPOKEN_FORMS):
            if spellings(spoken) and spoken not in values:
                values[spoken] = spoken if entry.get("out") is None else plain_node(entry["out"])
                contexts[spoken] = plain_node(field(entry, "context", dict, path))
        if len(values) > MAX_NAMES:
            raise DataError(f"{where}: the list {name} has over {MAX_NAMES:,} spoken forms. Keep the likely ones.")
    if not values and name not in HOME_LISTS:
        raise DataError(f"{where}: the list {name} is empty; expected `values`, a `range` or `wildcard: true`.")
    kind = "names" if name in HOME_LISTS or len(values) > LONGEST_TAGGED_LIST else "values"
    domains = {spoken: str(context["domain"]) for spoken, context in contexts.items() if "domain" in context}
    return Definition(SlotList(kind, values, domains if name == NAME else {}), contexts)


def narrowed(definition: Definition, context: Context) -> SlotList:
    slot_list = definition.slot_list
    allowed = {
        spoken: value for spoken, value in slot_list.values.items() if context.allows(definition.contexts[spoken])
    }
    return slot_list if len(allowed) == len(slot_list.values) else replace(slot_list, values=allowed)


def _range(bounds: Mapping[str, Any], where: str) -> SlotList:
    try:
        low, high, multiplier = int(bounds["from"]), int(bounds["to"]), float(bounds.get("multiplier") or 1)
    except (KeyError, TypeError, ValueError):
        raise DataError(f"{where}: expected whole numbers as the range's `from` and `to`.") from None
    if not (-LARGEST_NUMBER <= low <= high <= LARGEST_NUMBER and abs(multiplier) <= LARGEST_NUMBER):
        raise DataError(f"{where}: the range is {low} to {high}; expected the smaller first, and 15 digits at most.")
    return SlotList("range", low=low, high=high, fractions=bool(bounds.get("fractions")), multiplier=multiplier)
