"""The file that `--values` names."""

from pathlib import Path
from typing import Any

from ..documents import place, plain_node, read_json, read_yaml
from ..engine import SLUEngine
from ..errors import DataError, InputError
from .names import Names


def teach(engine: SLUEngine, path: Path) -> None:
    for slot, names in read_values_file(path).items():
        try:
            engine.set_values(slot, names)
        except InputError as error:
            raise DataError(f"{place(path, slot)}: {error}") from None


def read_values_file(path: Path) -> dict[str, Names]:
    """JSON or YAML that maps each slot to what `set_values` takes."""
    is_json = path.name.lower().removesuffix(".gz").endswith(".json")
    documents = [read_json(path)] if is_json else read_yaml(path)
    if len(documents) != 1 or not isinstance(documents[0], dict):
        raise DataError(
            f"{path}: expected one mapping from each slot to a list of names, or to names and their values."
        )
    return {slot: _names(path, slot, names) for slot, names in documents[0].items()}


def _names(path: Path, slot: str, names: Any) -> dict[str, Any]:
    """A list may mix plain names with `name: value` items."""
    if not isinstance(names, list | dict | None):
        raise DataError(f"{place(path, slot)}: expected a list of names under {slot!r}, found {names!r:.80}.")
    found: dict[str, Any] = {}
    for item in [names] if isinstance(names, dict) else names or []:
        if isinstance(item, dict):
            found |= {str(name): plain_node(value) for name, value in item.items()}
        elif isinstance(item, str | int | float):
            found[str(item)] = None
        elif item is not None:
            raise DataError(f"{place(path, slot)}: found {item!r:.80} under {slot!r}; expected a name.")
    return found
