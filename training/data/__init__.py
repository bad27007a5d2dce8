"""Users' data, in any format that we read, as examples and slot definitions."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from runtime.errors import DataError
from runtime.inputs import MAX_TEXT_LENGTH

from .contents import UNSPLIT, Contents, Row
from .definitions import SlotDefinition, define_slots
from .examples import Example
from .sources import EXPECTED, read_sources

_CONFLICTS_SHOWN = 20


@dataclass(frozen=True)
class Dataset:
    family: str
    train: list[Any]
    dev: list[Any]
    slots: dict[str, SlotDefinition] = field(default_factory=dict)
    language: str | None = None  # such as "en"; None if the files don't say
    grammar: dict[str, Any] | None = None  # of Home Assistant templates, for the model to keep


def load_for_training(paths: Sequence[Path], quiet: bool = False) -> Dataset:
    """A source with splits gives its `train` and `dev`; any other is all training data."""
    contents = read_sources(paths, ("train", "dev"))
    rows = _rows(contents, UNSPLIT, "train")
    train, dev = [row.example for row in rows], [row.example for row in _rows(contents, "dev")]
    if not train:
        raise _nothing_found("training examples", paths, contents)
    family, slots = family_of(train + dev), {}
    if family == "tagger":
        slots = define_slots(contents, train)
        _note_conflicts(rows, contents)
    if not quiet:
        _print_notes(contents)
    return Dataset(family, train, dev, slots, contents.language, contents.grammar)


def load_for_scoring(path: Path) -> tuple[str, list[Any]]:
    """The name and examples of the test split, else the dev split, else all that there is."""
    for split in ("test", "dev", "train"):
        contents = read_sources([path], (split,))
        if contents.grammar:
            raise DataError(f"{path} holds templates, not labelled sentences. See docs/home-assistant.md for scores.")
        if rows := _rows(contents, split, UNSPLIT if split == "train" else split):
            _print_notes(contents)
            return split if rows[0].split else "all", [row.example for row in rows]
    raise _nothing_found("examples", [path], contents)


def family_of(examples: Sequence[Any]) -> str:
    families: set[str] = {example.family for example in examples}
    if len(families) > 1:
        raise DataError("The data mixes labels on words with labels on whole sentences. Use one kind for a model.")
    return families.pop()


def _rows(contents: Contents, *splits: str) -> list[Row]:
    rows = [row for row in contents.rows if row.split in splits]
    for example, where, _ in rows:
        if isinstance(example, Example) and len(example.text) > MAX_TEXT_LENGTH:
            raise DataError(f"{where}: {len(example.text):,} characters; a sentence has at most {MAX_TEXT_LENGTH:,}.")
    return rows


def _note_conflicts(rows: list[Row], contents: Contents) -> None:
    """Sentences that the model can't tell apart, filed under different intents."""
    filed: defaultdict[str, dict[str | None, str]] = defaultdict(dict)
    for example, where, _ in rows:
        filed[example.wording].setdefault(example.intent, where)
    conflicts = [(text, places) for text, places in filed.items() if text and len(places) > 1]
    for text, places in conflicts[:_CONFLICTS_SHOWN]:
        under = " and ".join(f"{intent or 'out of scope'} ({where})" for intent, where in places.items())
        contents.note(f"The sentence {text!r} is filed under {under}. Keep one.")
    if len(conflicts) > _CONFLICTS_SHOWN:
        contents.note(f"{len(conflicts) - _CONFLICTS_SHOWN:,} more sentences are filed under two intents.")


def _nothing_found(what: str, paths: Sequence[Path], contents: Contents) -> DataError:
    return DataError(" ".join([f"Found no {what} in {', '.join(map(str, paths))}.", *contents.notes[:3], EXPECTED]))


def _print_notes(contents: Contents) -> None:
    for note in dict.fromkeys(contents.notes):
        print(f"note: {note}", file=sys.stderr)
