"""Folders and JSON Lines files, plain or gzipped."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from runtime.documents import read_text
from runtime.errors import DataError

__all__ = ["children", "json_lines", "plain_name", "read_text"]


def plain_name(path: Path) -> str:
    """The file's name in lower case, without `.gz`."""
    return path.name.lower().removesuffix(".gz")


def children(folder: Path) -> dict[str, Path]:
    """A folder's visible entries by `plain_name`. Of `x` and `x.gz`, the plain one counts."""
    try:
        entries = sorted((path for path in folder.iterdir() if not path.name.startswith(".")), reverse=True)
    except OSError as error:
        raise DataError(f"Can't read the folder {folder}: {error.strerror}.") from error
    return dict(sorted({plain_name(path): path for path in entries}.items()))


def json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's object, after a `file, line N` for error messages."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise DataError(
                f"{where}: not valid JSON ({getattr(error, 'msg', error)}); expected an object a line."
            ) from None
        if not isinstance(row, dict):
            raise DataError(f"{where}: found a JSON {type(row).__name__}; expected an object a line.")
        yield where, row
