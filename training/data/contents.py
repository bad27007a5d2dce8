"""What a reader finds in a source, besides its examples."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from runtime.errors import DataError

from .examples import Example

UNSPLIT = ""
SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validate", "validation"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
}
OUT_OF_SCOPE = ("oos", "out_of_scope", "nlu_fallback")


def split_named(name: str, where: str) -> str:
    if name.strip() and name.strip().lower() not in SPLITS:
        raise DataError(f"{where}: found the split {name!r}; expected train, dev or test.")
    return SPLITS.get(name.strip().lower(), UNSPLIT)


class Row(NamedTuple):
    example: Any
    where: str  # `file, line N`, for messages
    split: str = UNSPLIT


class Blank(NamedTuple):
    """A slot's words, or words outside any slot. A slot without words takes one of its entity's values."""

    text: str | None
    slot: str | None = None


class Template(NamedTuple):
    """An example that can be filled in only once every file has been read."""

    blanks: tuple[Blank, ...]
    intent: str | None
    where: str
    split: str = UNSPLIT


@dataclass
class Entity:
    """A kind of value, which one or more slots take."""

    type: str | None = None  # one of `runtime.values.TYPES`; None leaves it to inference
    values: dict[str, Any] = field(default_factory=dict)  # spoken form -> value, a JSON scalar
    samples: list[str] = field(default_factory=list)  # what values look like, though these are not listed


@dataclass
class Contents:
    rows: list[Row] = field(default_factory=list)
    templates: list[Template] = field(default_factory=list)
    entities: defaultdict[str, Entity] = field(default_factory=lambda: defaultdict(Entity))
    # For a slot that takes entities of other names than its own.
    entities_of: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    synonyms: dict[str, dict[str, None]] = field(default_factory=dict)  # value -> wordings, for whichever slot has it
    language: str | None = None
    hassil: list[Any] = field(default_factory=list)  # Home Assistant's files, sampled once all have been read
    grammar: dict[str, Any] | None = None  # what a model keeps of those
    notes: list[str] = field(default_factory=list)  # what was left out or changed, for the user

    def add(self, example: Example, where: str, split: str = UNSPLIT) -> None:
        """A sentence filed as out of scope has no slots."""
        self.rows.append(Row(example if example.intent else example._replace(spans=()), where, split))

    def intent(self, label: str) -> str | None:
        """None for the labels that other engines use for sentences that they should not understand."""
        if label.lower().partition("/")[0] not in OUT_OF_SCOPE:
            return str(label)
        self.note(f"Examples of {label!r} are out of scope: the right answer to them is intent None.")
        return None

    def note(self, note: str) -> None:
        if note not in self.notes[-20:]:
            self.notes.append(note)

    def set_language(self, locale: str) -> None:
        """`de-DE`, `de_core_news_sm` and `DE` are all `de`."""
        language = locale.strip().lower().replace("_", "-").partition("-")[0]
        if self.language and language and language != self.language:
            self.note(f"The data mixes languages; values are read as {self.language!r}, not {language!r}.")
        self.language = self.language or language or None

    def declare(self, entity: str, value_type: str, where: str) -> None:
        if (declared := self.entities[entity].type) not in (None, value_type):
            raise DataError(f"{where}: {entity!r} is declared as {value_type}, and elsewhere as {declared}. Keep one.")
        self.entities[entity].type = value_type

    def list_value(self, entity: str, spoken: str, value: Any, where: str) -> None:
        """A synonym outranks a plain listing of the same words."""
        values = self.entities[entity].values
        if (known := values.get(spoken, spoken)) == spoken:
            values[spoken] = value
        elif value not in (known, spoken):
            self.note(f"{where}: {spoken!r} already means {known!r} for {entity}; left out its meaning {value!r}.")

    def take(self, other: "Contents", split: str, where: str) -> None:
        """Add another source's contents. What it did not put in a split goes in `split`."""
        self.rows += [row if row.split else row._replace(split=split) for row in other.rows]
        self.templates += [template._replace(split=template.split or split) for template in other.templates]
        self.hassil += other.hassil
        self.notes += other.notes
        self.set_language(other.language or "")
        for name, entity in other.entities.items():
            if entity.type:
                self.declare(name, entity.type, where)
            for spoken, value in entity.values.items():
                self.list_value(name, spoken, value, where)
            self.entities[name].samples += entity.samples
        for slot, names in other.entities_of.items():
            self.entities_of[slot] |= names
        for value, wordings in other.synonyms.items():
            self.synonyms.setdefault(value, {}).update(wordings)
