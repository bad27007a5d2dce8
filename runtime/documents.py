"""Users' text, JSON and YAML files, plain or gzipped, read within limits."""

import gzip
import json
import math
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .errors import DataError

MAX_FILE_BYTES = 256 << 20
MAX_YAML_DEPTH = 50
MAX_ALIASED_NODES = 100_000
_YAML_NULLS = ("", "~", "null", "Null", "NULL")


class Scalar(str):
    """A YAML scalar. It stays text, since `no`, `on` and `7:30` are words here."""

    line: int  # of its first character
    style: str  # a quote, `|` or `>`; empty if bare


class Table(dict[str, Any]):
    """A YAML mapping."""

    line: int


def read_bytes(path: Path) -> bytes:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            content: bytes = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"Can't read {path}: {getattr(error, 'strerror', None) or error}.") from error
    if len(content) > MAX_FILE_BYTES:
        raise DataError(f"{path} holds more than {MAX_FILE_BYTES >> 20} MiB, the limit for one file. Split it.")
    return content


def read_text(path: Path) -> str:
    """Lines end in `\\n`, whatever the file's own ending."""
    try:
        return read_bytes(path).decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise _not_utf8(path, error) from None


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_bytes(path))
    except UnicodeDecodeError as error:
        raise _not_utf8(path, error) from None
    except json.JSONDecodeError as error:
        raise DataError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}, column {error.colno}).") from None
    except (ValueError, RecursionError):
        raise DataError(f"{path} nests too deeply or holds too long a number to be read as JSON.") from None


def read_yaml(path: Path) -> list[Any]:
    """The documents that are not empty, made of `Table`, `list`, `Scalar` and None."""
    import yaml

    text = read_text(path)
    events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    try:
        return _YamlBuilder(path, events).documents()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise DataError(f"{path}, line {line}: not valid YAML ({cause}). Check its indentation and quotes.") from None
    except yaml.YAMLError as error:
        raise DataError(f"{path} is not valid YAML ({str(error).splitlines()[0]}). Save it as UTF-8 text.") from None


def _not_utf8(path: Path, error: UnicodeDecodeError) -> DataError:
    line = error.object.count(b"\n", 0, error.start) + 1
    return DataError(f"{path}, line {line}: not UTF-8 text ({error.reason}). Save the file as UTF-8.")


class _YamlBuilder:
    """Builds from the parser's events, since PyYAML's loaders forget lines and limit neither depth nor aliases."""

    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self._path, self._events = path, events
        self._anchors: dict[str, tuple[Any, int]] = {}  # each node, and how many nodes it stands for
        self._nodes = self._aliased = 0

    def documents(self) -> list[Any]:
        built = [self._node(next(self._events), 0) for event in self._events if _kind(event) == "DocumentStart"]
        return [document for document in built if document is not None]

    def _node(self, event: Any, depth: int) -> Any:
        kind, before = _kind(event), self._nodes
        if kind == "Alias":
            return self._alias(event)
        if depth > MAX_YAML_DEPTH:
            raise self._error(event, f"nested more than {MAX_YAML_DEPTH} levels deep. Flatten it")
        self._nodes += 1
        node: Any
        if kind == "Scalar":
            node = self._scalar(event) if event.style or event.value not in _YAML_NULLS else None
        elif kind == "SequenceStart":
            node = [self._node(item, depth + 1) for item in self._until("SequenceEnd")]
        else:
            node = self._table(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = node, self._nodes - before
        return node

    def _scalar(self, event: Any) -> Scalar:
        scalar = Scalar(event.value)
        scalar.line = event.start_mark.line + (2 if event.style in ("|", ">") else 1)
        scalar.style = event.style or ""
        return scalar

    def _table(self, start: Any, depth: int) -> Table:
        table, merged = Table(), Table()
        table.line = start.start_mark.line + 1
        for event in self._until("MappingEnd"):
            if _kind(event) != "Scalar":
                raise self._error(event, "expected a name before the colon. Put quotes around it")
            if (key := self._scalar(event)) in table:
                raise self._error(event, f"the key {key!r} is given twice, so one would be lost. Keep one")
            value = self._node(next(self._events), depth + 1)
            if key == "<<" and isinstance(value, Table):
                merged |= value
            else:
                table[key] = value
        table |= {key: value for key, value in merged.items() if key not in table}
        return table

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(event, f"*{event.anchor} refers to nothing above it. Put quotes around it if it is text")
        node, size = self._anchors[event.anchor]
        self._nodes += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_NODES:
            raise self._error(event, f"its aliases stand for more than {MAX_ALIASED_NODES:,} items. Use fewer")
        return node

    def _until(self, end: str) -> Iterator[Any]:
        while _kind(event := next(self._events)) != end:
            yield event

    def _error(self, event: Any, problem: str) -> DataError:
        return DataError(f"{self._path}, line {event.start_mark.line + 1}: {problem}.")


def _kind(event: object) -> str:
    return type(event).__name__.removesuffix("Event")


def plain_node(node: Any) -> Any:
    """A YAML node as plain Python values, with its scalars `typed`."""
    if isinstance(node, Table):
        return {str(key): plain_node(item) for key, item in node.items()}
    if isinstance(node, list):
        return [plain_node(item) for item in node]
    return typed(node) if isinstance(node, Scalar) else node


def typed(scalar: Scalar) -> str | int | float | bool:
    """A bare scalar that is a number as JSON writes it, or true or false in any case, becomes one."""
    if not scalar.style and scalar.lower() in ("true", "false"):
        return scalar.lower() == "true"
    try:
        value = str(scalar) if scalar.style else json.loads(scalar)
    except (ValueError, RecursionError):
        return str(scalar)
    return value if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)) else str(scalar)


def place(path: Path, node: object) -> str:
    """Where a YAML node is, for messages."""
    return f"{path}, line {node.line}" if isinstance(node, Table | Scalar) else str(path)
