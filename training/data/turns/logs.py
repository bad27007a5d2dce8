"""A turn a line: `{"text": "cheap thai food", "acts": "inform(food=thai, pricerange=cheap)"}`, or DSTC2's fields."""

from pathlib import Path
from typing import Any

from runtime.errors import DataError

from ..files import json_lines, plain_name
from .fields import make_turn
from .turn import Turn

# Our name for each field, then its others. The first that a row holds counts.
_HEARD = ("nbest", "asr", "text", "transcript")
_ACTS = ("acts", "semantics")
_CONTEXT = ("context", "system_acts")
_TELLING = {*_ACTS, "nbest", "asr"}


def recognises(path: Path) -> bool:
    if not (path.is_file() and plain_name(path).endswith(".jsonl")):
        return False
    _, first = next(json_lines(path), ("", {}))
    return not _TELLING.isdisjoint(first)


def read(path: Path) -> list[Turn]:
    turns = []
    for where, row in json_lines(path):
        heard, acts = _first(row, _HEARD), _first(row, _ACTS)
        if heard is None or acts is None:
            raise DataError(
                f'{where}: found values under {[key for key in row if row[key] is not None]}; expected "text" or '
                '"nbest", and "acts" (an empty list if the turn means nothing).'
            )
        turns.append(make_turn(where, heard, acts, _first(row, _CONTEXT), row.get("transcript")))
    return turns


def _first(row: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((row[key] for key in keys if row.get(key) is not None), None)
