"""CLINC150's JSON: `{"train": [[text, intent], ...], "oos_train": [...], "val": [...], ...}`."""

from pathlib import Path
from typing import Any

from runtime.errors import DataError

from .contents import SPLITS, Contents
from .examples import Example


def recognises(document: Any) -> bool:
    return isinstance(document, dict) and bool(document) and all(map(_split, document))


def read(document: dict[str, Any], path: Path) -> Contents:
    contents = Contents()
    for key, pairs in document.items():
        if not isinstance(pairs, list):
            raise DataError(f"{path}: expected a list of [text, intent] pairs under {key!r}.")
        for number, pair in enumerate(pairs, 1):
            where = f"{path}, item {number} of {key!r}"
            match pair:
                case [str(text), str(intent)] if intent.strip():
                    contents.add(Example(text, contents.intent(intent.strip()), ()), where, _split(key))
                case _:
                    raise DataError(f"{where}: found {pair!r:.80}; expected [text, intent].")
    return contents


def _split(key: str) -> str:
    return SPLITS.get(key.lower().removeprefix("oos_"), "")
