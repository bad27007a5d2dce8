"""A spreadsheet saved as CSV: a column of sentences, one of intents, and optionally one for each slot."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from runtime.errors import DataError
from runtime.text import normalise, word_spans, words

from .contents import Contents, split_named
from .examples import Example, Span
from .files import plain_name, read_text
from .markup import add_sentence

# In order of preference.
HEADINGS = {
    "text": ("text", "sentence", "utterance", "example", "phrase", "query", "transcript", "question"),
    "intent": ("intent", "label", "category", "class"),
    "split": ("split", "partition"),
}
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30

Cells = list[str]


def recognises(path: Path) -> bool:
    return path.is_file() and plain_name(path).endswith((".csv", ".tsv"))


def read(path: Path) -> Contents:
    contents = Contents()
    header, rows = _table(path)
    columns = _columns(header)
    spelling = _usual_spellings([cells[columns["intent"]] for _, cells in rows], path, contents)
    slots = _slot_columns(header, columns, [cells for _, cells in rows], path, contents)
    for where, cells in rows:
        text, label = cells[columns["text"]], cells[columns["intent"]]
        if not text or not label:
            raise DataError(f"{where}: the row has no {'intent' if text else 'sentence'}. Fill it in, or delete it.")
        split = split_named(cells[columns["split"]] if "split" in columns else "", where)
        add_sentence(contents, text, contents.intent(spelling[label]), where, split)
        row = contents.rows.pop()
        filled = [(slot, cells[column]) for column, slot in slots.items() if cells[column]]
        contents.add(_with_slots(row.example, filled, where), where, row.split)
    return contents


def _table(path: Path) -> tuple[Cells, list[tuple[str, Cells]]]:
    """The header, and each later row that holds something, after its place."""
    text = read_text(path)
    for separator in _SEPARATORS:
        for skipped, line in enumerate(islice(io.StringIO(text), _TITLE_ROWS)):
            header = [cell.strip().strip('"').strip() for cell in line.split(separator)]
            if _columns(header).keys() >= {"text", "intent"}:
                (_, header), *rows = _rows(text, separator, skipped, path)
                return header, [
                    (where, _as_wide_as(header, cells, where, separator))
                    for where, cells in rows
                    if any(cells) and cells != header
                ]
    raise DataError(
        f"{path}: found no header row. Name the column of sentences `text` and the column of intents `intent`."
    )


def _rows(text: str, separator: str, skipped: int, path: Path) -> Iterator[tuple[str, Cells]]:
    lines = (line.rstrip(" \n") + "\n" for line in islice(io.StringIO(text), skipped, None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        where = f"{path}, line {skipped + reader.line_num + 1}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise DataError(
                f"{where}: a cell's quotes don't pair up ({error}). Double a quote inside a cell."
            ) from None
        yield where, [" ".join(cell.split()) for cell in cells]


def _as_wide_as(header: Cells, cells: Cells, where: str, separator: str) -> Cells:
    if any(cells[len(header) :]):
        raise DataError(
            f"{where}: {len(cells)} cells under {len(header)} headings. Quote a cell that holds {separator!r}."
        )
    return (cells + [""] * len(header))[: len(header)]


def _columns(header: Cells) -> dict[str, int]:
    """`Intent name` and `Sentences` count too."""
    names = [re.sub(r"[ _-]?name$|s$", "", heading.lower()) for heading in header]
    found = {}
    for role, headings in HEADINGS.items():
        if positions := [names.index(name) for heading in headings if (name := heading.removesuffix("s")) in names]:
            found[role] = positions[0]
    return found


def _usual_spellings(labels: list[str], path: Path, contents: Contents) -> dict[str, str]:
    """Intents that differ only in letter case are one, since spreadsheets capitalise as one types."""
    usual: dict[str, str] = {}
    for label, _ in Counter(labels).most_common():
        if (known := usual.setdefault(label.casefold(), label)) != label:
            contents.note(f"{path}: read the intent {label!r} as {known!r}.")
    return {label: usual[label.casefold()] for label in labels}


def _slot_columns(
    header: Cells, columns: dict[str, int], rows: list[Cells], path: Path, contents: Contents
) -> dict[int, str]:
    """A further column is a slot if most of its cells are a part of their row's sentence."""
    slots = {}
    for column, heading in enumerate(header):
        pairs = [(cells[columns["text"]], cells[column]) for cells in rows if cells[column]]
        if column in columns.values() or not pairs:
            continue
        if heading and 2 * sum(any(_occurrences(text, cell)) and text != cell for text, cell in pairs) > len(pairs):
            slots[column] = heading.lower() if heading.isupper() or heading[1:].islower() else heading
            contents.note(f"{path}: the column {heading!r} marks the slot {slots[column]!r}.")
        else:
            contents.note(f"{path}: left out the column {heading or column + 1!r}: its cells are not in the sentences.")
    return slots


def _with_slots(example: Example, filled: list[tuple[str, str]], where: str) -> Example:
    spans = list(example.spans)
    for slot, cell in sorted(filled, key=lambda pair: -len(pair[1])):
        free = [
            Span(slot, start, end)
            for start, end in _occurrences(example.text, cell)
            if all(end <= span.start or span.end <= start for span in spans)
        ]
        if len(free) != 1:
            found = "more than once" if free else "nowhere"
            raise DataError(
                f"{where}: the {slot} {cell!r} occurs {found} in the sentence. Mark it there as [words]({slot})."
            )
        spans += free
    return example._replace(spans=tuple(sorted(spans, key=lambda span: span.start)))


def _occurrences(text: str, part: str) -> Iterator[tuple[int, int]]:
    wanted, places = [normalise(word) for word in words(part)], word_spans(text)
    heard = [normalise(text[start:end]) for start, end in places]
    for first in range(len(heard)):
        if wanted and heard[first : first + len(wanted)] == wanted:
            yield places[first][0], places[first + len(wanted) - 1][1]
