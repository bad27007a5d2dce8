"""The three-file layout: line n of `seq.in`, `seq.out` and `label` holds a sentence's words, tags and intent."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from runtime.errors import DataError

from .contents import Contents
from .examples import Example, Span
from .files import children, read_text

FILES = ("seq.in", "seq.out", "label")


def recognises(path: Path) -> bool:
    return path.is_dir() and not children(path).keys().isdisjoint(FILES)


def read(folder: Path) -> Contents:
    found = children(folder)
    if missing := [name for name in FILES if name not in found]:
        raise DataError(f"{folder} lacks {' and '.join(missing)}; expected the three files {', '.join(FILES)}.")
    paths = [found[name] for name in FILES]
    columns = [[line.strip() for line in read_text(path).split("\n")] for path in paths]
    contents = Contents()
    for number, lines in enumerate(zip_longest(*columns, fillvalue=""), 1):
        if not any(lines):
            continue
        if not all(lines):
            empty, full = paths[lines.index("")], next(path for path, line in zip(paths, lines, strict=True) if line)
            raise DataError(
                f"{empty}, line {number}: empty or missing, but {full.name} has that line. Line the files up."
            )
        words, tags = lines[0].split(), lines[1].split()
        where = f"{paths[1]}, line {number}"
        if len(words) != len(tags):
            raise DataError(
                f"{where}: {len(tags)} tags for the {len(words)} words in {paths[0].name}. Give each word one tag."
            )
        example = Example(" ".join(words), contents.intent(lines[2]), _spans(words, tags, where))
        contents.add(example, f"{paths[0]}, line {number}")
    return contents


def _spans(words: Sequence[str], tags: Sequence[str], where: str) -> tuple[Span, ...]:
    """As in CoNLL scoring, an `I-` tag that continues nothing opens a slot."""
    spans: list[Span] = []
    start = 0
    for word, tag in zip(words, tags, strict=True):
        kind, slot, end = tag[:2].upper(), tag[2:], start + len(word)
        if kind == "I-" and spans and (spans[-1].slot, spans[-1].end) == (slot, start - 1):
            spans[-1] = spans[-1]._replace(end=end)
        elif kind in ("B-", "I-") and slot:
            spans.append(Span(slot, start, end))
        elif kind != "O":
            raise DataError(f"{where}: found the tag {tag!r}; expected O, B-slot or I-slot.")
        start = end + 1
    return tuple(spans)
