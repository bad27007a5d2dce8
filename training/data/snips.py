"""What Snips' YAML and JSON data sets share: entities, and slots that take them."""

from collections.abc import Iterable, Sequence
from typing import Any

from .contents import Contents

_BUILT_IN = "snips/"
_BUILT_IN_TYPES = {
    "number": "number",
    "ordinal": "ordinal",
    "percentage": "percentage",
    "temperature": "temperature",
    "amountofmoney": "money",
    "duration": "duration",
    "datetime": "datetime",
    "date": "date",
    "dateperiod": "date",
    "time": "datetime",
    "timeperiod": "datetime",
}


def link(contents: Contents, slot: str, entity: str, where: str) -> None:
    contents.entities_of[slot].add(entity)
    if entity.startswith(_BUILT_IN):
        if value_type := _BUILT_IN_TYPES.get(entity.removeprefix(_BUILT_IN).lower()):
            contents.declare(entity, value_type, where)
        else:
            contents.note(f"Snips' own list of {entity} is not available: slot {slot!r} learns from its examples.")


def define(
    contents: Contents, entity: str, values: Iterable[Sequence[str]], settings: dict[str, Any], where: str
) -> None:
    """Each of `values` is the listed value and then its synonyms."""
    use_synonyms = _is_on(settings.get("use_synonyms"))
    for forms in values:
        for spoken in forms:
            contents.list_value(entity, spoken, forms[0] if use_synonyms else spoken, where)
    if not _is_on(settings.get("automatically_extensible")):
        contents.note(f"{where}: left out automatically_extensible of {entity!r}; an unlisted value keeps its text.")
    if str(settings.get("matching_strictness", 1)) not in ("1", "1.0"):
        contents.note(f"{where}: left out matching_strictness of {entity!r}; only near misses of a value resolve.")


def _is_on(setting: Any) -> bool:
    return str(setting).lower() not in ("false", "no", "off")
