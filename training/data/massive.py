"""MASSIVE's JSON Lines: `{"intent": "alarm_set", "annot_utt": "wake me at [time : nine]"}`."""

import re
from pathlib import Path

from runtime.errors import DataError

from .contents import UNSPLIT, Contents, split_named
from .examples import Example, Span
from .files import json_lines, plain_name

_ANNOTATION = re.compile(r"\[\s*([^\[\]\s][^\[\]]*?)\s*:\s*([^\[\]\s][^\[\]]*?)\s*\]")


def recognises(path: Path) -> bool:
    return path.is_file() and plain_name(path).endswith(".jsonl")


def read(path: Path) -> Contents:
    contents = Contents()
    for where, row in json_lines(path):
        intent, annotated = row.get("intent"), row.get("annot_utt")
        if not (isinstance(intent, str) and intent.strip() and isinstance(annotated, str)):
            raise DataError(f'{where}: found the keys {list(row)}; expected text under "intent" and "annot_utt".')
        example = _unmark(annotated, contents.intent(intent.strip()), where)
        if isinstance(spoken := row.get("utt"), str) and spoken != example.text:
            example = _respace(example, spoken, where)
        contents.add(example, where, split_named(str(row.get("partition") or ""), where))
        contents.set_language(str(row.get("locale") or ""))
    # MASSIVE is published as one file a language, each row naming its split. A file of one split is what it is used as.
    if len({row.split for row in contents.rows}) == 1:
        contents.rows = [row._replace(split=UNSPLIT) for row in contents.rows]
    return contents


def _unmark(annotated: str, intent: str | None, where: str) -> Example:
    text, *rest = _ANNOTATION.split(annotated)
    spans = []
    for slot, value, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        spans.append(Span(slot, len(text), len(text) + len(value)))
        text += value + after
    if "[" in text or "]" in text:
        raise DataError(f"{where}: a bracket in {annotated!r} is not part of an annotation; expected [slot : words].")
    return Example(text, intent, tuple(spans))


def _respace(example: Example, spoken: str, where: str) -> Example:
    """Move the spans to `utt`: in Chinese the annotation adds spaces that the sentence doesn't have."""
    if "".join(example.text.lower().split()) != "".join(spoken.lower().split()):
        raise DataError(f'{where}: "annot_utt" reads {example.text!r} but "utt" is {spoken!r}. Make them agree.')
    marked, plain = ([at for at, char in enumerate(text) if not char.isspace()] for text in (example.text, spoken))
    moved = dict(zip(marked, plain, strict=False))
    spans = tuple(Span(slot, moved[start], moved[end - 1] + 1) for slot, start, end in example.spans)
    return Example(spoken, example.intent, spans)
