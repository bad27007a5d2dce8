"""What a model file keeps of the templates that it was trained from."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ..errors import ModelError

NAME, AREA, FLOOR = HOME_LISTS = ("name", "area", "floor")
SATELLITE = "satellite"  # not a slot of any command: `set_values` takes each one's area
NO_DOMAIN = ""  # of a name whose domain no template mentions
_VERSION = 1


@dataclass(frozen=True)
class SlotList:
    """`names` are found before the tagger runs. It finds `values`, `range` and `wildcard` itself."""

    kind: str
    values: Mapping[str, Any] = field(default_factory=dict)  # by spoken form
    domains: Mapping[str, str] = field(default_factory=dict)  # of the entities among `values`
    low: float = 0
    high: float = 0
    fractions: bool = False
    multiplier: float = 1


@dataclass(frozen=True)
class Meaning:
    """What one of the tagger's intent labels stands for."""

    intent: str
    fixed: Mapping[str, Any]


@dataclass(frozen=True)
class Form:
    """One template, with one choice of its optional slots."""

    label: str
    references: Sequence[str]  # `list:slot`, sorted
    domains: Sequence[str] | None  # that a name may have; None for any
    here: bool  # takes the speaker's area
    words: str  # all that it can hold, outside its slots
    needs: Sequence[Sequence[str]]  # it always holds one fragment of each
    leads: Sequence[str]  # the meaningful words that its free text can follow; "" for the start


@dataclass(frozen=True)
class Grammar:
    meanings: Mapping[str, Meaning]
    lists: Mapping[str, SlotList]
    forms: Sequence[Form]
    domains: Sequence[str]
    vocabulary: Sequence[str]
    skip_words: Sequence[str]

    def stored(self) -> dict[str, Any]:
        return {"version": _VERSION, **asdict(self)}

    @classmethod
    def read(cls, stored: Any) -> "Grammar":
        try:
            if stored["version"] > _VERSION:
                raise ModelError("its templates are for a newer edge-slu than this one")
            grammar = cls(
                {
                    label: Meaning(str(item["intent"]), dict(item["fixed"]))
                    for label, item in stored["meanings"].items()
                },
                {name: _slot_list(**item) for name, item in stored["lists"].items()},
                [_form(**item) for item in stored["forms"]],
                *(_texts(stored[key]) for key in ("domains", "vocabulary", "skip_words")),
            )
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            raise ModelError("its templates are damaged") from None
        for form in grammar.forms:
            if form.label not in grammar.meanings or not all(list_of(ref) in grammar.lists for ref in form.references):
                raise ModelError("one of its templates refers to an intent or a list that it lacks")
        return grammar


def list_of(reference: str) -> str:
    return reference.partition(":")[0]


def slot_of(reference: str) -> str:
    """A capture, which is no slot, starts with `@`."""
    return reference.partition(":")[2].partition(":")[0]


def tag_of(reference: str, domain: str) -> str:
    """The tagger's slot. An entity has one for each domain, so that training never swaps a lock for a light."""
    return f"{reference}:{domain}" if domain else reference


def _texts(items: Any) -> tuple[str, ...]:
    return tuple(map(str, items))


def _form(label: Any, references: Any, domains: Any, here: Any, words: Any, needs: Any, leads: Any) -> Form:
    domains = None if domains is None else _texts(domains)
    return Form(
        str(label), _texts(references), domains, bool(here), str(words), tuple(map(_texts, needs)), _texts(leads)
    )


def _slot_list(kind: Any, values: Any, domains: Any, low: Any, high: Any, fractions: Any, multiplier: Any) -> SlotList:
    domains = {spoken: str(domain) for spoken, domain in domains.items()}
    return SlotList(str(kind), {**values}, domains, float(low), float(high), bool(fractions), float(multiplier))
