"""Walks the files and folders that a user names, and reads each with its format's reader."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from runtime.errors import DataError

from . import bio, hassil_files, massive, rasa, spreadsheet, structured, turns
from .contents import SPLITS, UNSPLIT, Contents, Row
from .files import children, plain_name
from .templates import fill_templates

# Each has `recognises(path)`, and `read(path)`, which gives `Contents` or a list of examples.
# The first that recognises a path reads it.
READERS = (*turns.READERS, bio, massive, spreadsheet, hassil_files.Checkout, structured)
EXPECTED = "Expected Rasa or Snips YAML, Snips JSON, CSV, or another format of docs/data.md."
_ABOUT_THE_DATA = re.compile(r"(licen[cs]e|notice|readme|manifest)\b")


def read_sources(paths: Sequence[Path], wanted: Collection[str]) -> Contents:
    """Files of a split that is not `wanted` are not opened."""
    contents, skipped = Contents(), list[Path]()
    for path in paths:
        if not path.exists():
            raise DataError(f"{path} does not exist. {EXPECTED}")
        if path.is_file() and not any(reader.recognises(path) for reader in READERS):
            if plain_name(path) not in bio.FILES:
                raise DataError(f"Can't tell the format of {path} from its name. {EXPECTED}")
            path = path.parent
        _read(path, UNSPLIT, (), {UNSPLIT, *wanted}, contents, skipped)
    if skipped:
        more = f" and {len(skipped) - 5:,} more" if len(skipped) > 5 else ""
        contents.note(f"Left out {', '.join(map(str, skipped[:5]))}{more}: not training data in a known format.")
    fill_templates(contents)
    if contents.hassil:
        from .hassil_samples import add_samples  # loads hassil

        add_samples(contents)
    return contents


def _read(
    path: Path, split: str, above: tuple[Path, ...], wanted: set[str], contents: Contents, skipped: list[Path]
) -> None:
    if split not in wanted:
        if wanted >= {"train", "dev"}:
            contents.note(f"{path} is kept for testing: `slu eval` scores on it.")
        return
    if path.resolve() in above:  # a link to a folder above would never end
        return
    if reader := next((reader for reader in READERS if reader.recognises(path)), None):
        found = reader.read(path)
        if isinstance(found, list):
            found = Contents([Row(example, str(path)) for example in found])
        contents.take(found, split, str(path))
    elif path.is_dir():
        entries = list(children(path).values())
        parts = rasa.project_parts(path) or _without_stray_folders(entries)
        skipped += [entry for entry in entries if entry not in parts]
        for part in parts:
            _read(part, _split_of(part) or split, (*above, path.resolve()), wanted, contents, skipped)
    elif not _ABOUT_THE_DATA.match(plain_name(path)):
        skipped.append(path)


def _without_stray_folders(entries: list[Path]) -> list[Path]:
    """Beside named splits, another folder may hold anything, such as the originals of the test split."""
    if len({_split_of(entry) for entry in entries} - {UNSPLIT}) < 2:
        return entries
    return [entry for entry in entries if _split_of(entry) or entry.is_file()]


def _split_of(path: Path) -> str:
    """`test`, `test.csv`, `test_data.yml` and `nlu_test.yml` name a split; `test_drive.yml` does not."""
    names = set(re.split(r"[ _-]", plain_name(path).partition(".")[0])) - {"data", "nlu", "set"}
    return SPLITS.get(names.pop(), UNSPLIT) if len(names) == 1 else UNSPLIT
