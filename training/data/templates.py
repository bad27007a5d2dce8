"""Templates to examples: a slot given without words takes the values of its entity in turn."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle

from runtime.errors import DataError

from .contents import Blank, Contents
from .examples import Example, Span

# For built-in entities, which list no values.
_ENGLISH_SAMPLES = {
    "number": ("two", "15", "forty five", "one hundred", "7"),
    "ordinal": ("first", "3rd", "second", "twenty first"),
    "percentage": ("ten percent", "50%", "seventy five percent"),
    "temperature": ("twenty degrees", "68 degrees fahrenheit", "19 degrees celsius"),
    "money": ("ten dollars", "$25", "fifty euros"),
    "duration": ("ten minutes", "an hour", "30 seconds", "two days"),
    "date": ("tomorrow", "next friday", "march third", "today"),
    "datetime": ("tomorrow", "at five pm", "next friday", "this evening", "on monday at 9"),
}


def fill_templates(contents: Contents) -> None:
    annotated = defaultdict(list)
    for template in contents.templates:
        for text, slot in template.blanks:
            if slot and text:
                annotated[slot].append(text)
    supplies: dict[str, Iterator[str]] = {}
    for blanks, intent, where, split in contents.templates:
        for text, slot in blanks:
            if slot and text is None and slot not in supplies:
                supplies[slot] = cycle(_values(contents, slot, annotated[slot], where))
        filled = [
            Blank(next(supplies[slot]), slot) if slot and text is None else Blank(text, slot) for text, slot in blanks
        ]
        contents.add(_example(filled, intent), where, split)
    contents.templates.clear()


def _values(contents: Contents, slot: str, annotated: list[str], where: str) -> list[str]:
    names = sorted(contents.entities_of.get(slot) or [slot])
    entities = [contents.entities[name] for name in names if name in contents.entities]
    values = [spoken for entity in entities for spoken in entity.values] + annotated
    if not values and contents.language in (None, "en"):
        values = [sample for entity in entities for sample in _ENGLISH_SAMPLES.get(entity.type or "", ())]
    if not values:
        raise DataError(
            f"{where}: nothing says what [{slot}] holds. Write [{slot}](words), or list its entity's values."
        )
    return values


def _example(blanks: list[Blank], intent: str | None) -> Example:
    text, spans = "", []
    for words, slot in blanks:
        words = words or ""
        if slot and words.strip():
            spans.append(Span(slot, len(text) + len(words) - len(words.lstrip()), len(text) + len(words.rstrip())))
        text += words
    return Example(text, intent, tuple(spans))
