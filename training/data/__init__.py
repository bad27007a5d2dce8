"""Finds the splits in the files and folders that a user names, and reads each with its format's reader."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runtime.errors import DataError

from . import bio, massive, turns
from .files import children, plain_name

# Each has `recognises(path)` and `read(path)`; the first that recognises a path reads it.
READERS = (*turns.READERS, bio, massive)
SPLITS = {"train": "train", "valid": "dev", "dev": "dev", "val": "dev", "validation": "dev", "test": "test"}
_UNNAMED = ""
_EXPECTED = "Expected a folder with seq.in, seq.out and label, or a .jsonl file; see docs/training.md."


@dataclass(frozen=True)
class Dataset:
    family: str
    train: list[Any]
    dev: list[Any]


def load_for_training(paths: Sequence[Path]) -> Dataset:
    """A source with splits gives its `train` and `dev`; any other is all training data."""
    train, dev = [], []
    for path in paths:
        splits = _read_splits(path, {"train", "dev"})
        train += splits[_UNNAMED] + splits["train"]
        dev += splits["dev"]
    if not train:
        raise DataError(f"Found no training examples in {', '.join(map(str, paths))}. {_EXPECTED}")
    return Dataset(family_of(train + dev), train, dev)


def load_for_scoring(path: Path) -> tuple[str, list[Any]]:
    """The name and examples of the test split, else the dev split, else all that there is."""
    splits = _read_splits(path, {"train", "dev", "test"})
    for name in ("test", "dev", _UNNAMED, "train"):
        if splits[name]:
            return name or "all", splits[name]
    raise DataError(f"Found no examples in {path}. {_EXPECTED}")


def family_of(examples: Sequence[Any]) -> str:
    families: set[str] = {example.family for example in examples}
    if len(families) > 1:
        raise DataError("The data mixes labels on words with labels on whole sentences. Use one kind for a model.")
    return families.pop()


def _read_splits(path: Path, wanted: set[str]) -> defaultdict[str, list[Any]]:
    if not path.exists():
        raise DataError(f"{path} does not exist. {_EXPECTED}")
    if plain_name(path) in bio.FILES:
        path = path.parent
    splits: defaultdict[str, list[Any]] = defaultdict(list)
    for split, source, reader in _sources(path, _UNNAMED):
        if split and split not in wanted:
            continue
        if not split and reader is massive and len(partitions := massive.read_partitions(source)) > 1:
            for name, examples in partitions.items():
                splits[SPLITS.get(name, _UNNAMED)] += examples
        else:
            splits[split] += reader.read(source)
    return splits


def _sources(path: Path, split: str) -> Iterator[tuple[str, Path, Any]]:
    """Everything readable at or below `path`, with its split and its reader."""
    if reader := next((reader for reader in READERS if reader.recognises(path)), None):
        yield split, path, reader
    elif path.is_dir():
        for name, child in children(path).items():
            yield from _sources(child, SPLITS.get(name.partition(".")[0], split))
