"""A DSTC2 call as published: a folder with the system's `log.json` and the annotators' `label.json`."""

from pathlib import Path
from typing import Any

from runtime.documents import read_json
from runtime.errors import DataError

from ..files import children, plain_name
from .fields import make_turn
from .turn import Turn

_FILES = ("log.json", "label.json")


def recognises(path: Path) -> bool:
    """The folder, or either file."""
    return not children(path).keys().isdisjoint(_FILES) if path.is_dir() else plain_name(path) in _FILES


def read(path: Path) -> list[Turn]:
    folder = path if path.is_dir() else path.parent
    logged, labelled = (_turns(folder, name) for name in _FILES)
    if len(logged) != len(labelled):
        raise DataError(
            f"{folder}: log.json has {len(logged)} turns and label.json has {len(labelled)}; expected one call's files."
        )
    turns = []
    for number, (log, label) in enumerate(zip(logged, labelled, strict=True)):
        where = f"{folder}, turn {number}"
        try:
            heard, acts = log["input"]["live"]["asr-hyps"], label["semantics"]["json"]
            context = log["output"]["dialog-acts"]
        except (KeyError, TypeError):
            raise DataError(
                f"{where}: a field is missing; expected input.live.asr-hyps and output.dialog-acts in log.json, "
                "and semantics.json in label.json."
            ) from None
        turns.append(make_turn(where, heard, acts, context, label.get("transcription")))
    return turns


def _turns(folder: Path, name: str) -> list[Any]:
    if not (path := children(folder).get(name)):
        raise DataError(f"{folder} has no {name}; expected a call's log.json and label.json side by side.")
    call = read_json(path)
    turns = call.get("turns") if isinstance(call, dict) else None
    if not isinstance(turns, list):
        raise DataError(f'{path} has no list under "turns"; expected a DSTC2 call.')
    return turns
