"""How one slot's words become its value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from .listing import Listing

LISTED_TYPES = ("list", "open", "text")
PARSED_TYPES = (
    "number",
    "ordinal",
    "digits",
    "percentage",
    "temperature",
    "money",
    "duration",
    "datetime",
    "date",
    "time",
)
TYPES = (*LISTED_TYPES, *PARSED_TYPES)


@dataclass(frozen=True)
class SlotValues:
    """What training knew of a slot."""

    type: str = "list"
    spoken: Sequence[str] = ()  # every listed way to say a value
    synonyms: Mapping[str, Any] = field(default_factory=dict)  # for the spoken forms that are not their own value
    entities: Sequence[str] = ()  # other names for the slot in `set_values`


class SlotResolver:
    """Never changed once made, so that a result keeps the values that held when it was parsed."""

    def __init__(self, known: SlotValues, language: str, given: Mapping[str, Any] | None = None) -> None:
        self._known, self._language = known, language
        self._given = Listing(given or {}, language)

    def with_given(self, given: Mapping[str, Any]) -> "SlotResolver":
        resolver = SlotResolver(self._known, self._language, given)
        resolver._trained = self._trained
        return resolver

    @property
    def type(self) -> str:
        return self._known.type

    def resolve(self, text: str, now: datetime, times: Sequence[tuple[str, str]] = ()) -> Any:
        """`times` has the type and text of the command's other dates and times."""
        given, value_type = self._given, self.type
        if forms := given.same(text):
            return _sole([given.values[form] for form in forms], text)
        if value_type in PARSED_TYPES:
            return self._parse(text, now, times)
        if value_type != "text" and (forms := self._trained.same(text)):
            return _sole([self._meaning(form) for form in forms], text)
        near = [given.values[form] for form in given.near(text)]
        # Even where trained values are not corrected, one as near as a given name leaves the text ambiguous.
        if value_type == "list" or (near and value_type == "open"):
            near += [self._meaning(form) for form in self._trained.near(text)]
        return _sole(near, text)

    @cached_property
    def _trained(self) -> Listing:
        known = self._known
        spoken = known.synonyms if known.type in PARSED_TYPES else known.spoken
        return Listing({form: known.synonyms.get(form, form) for form in spoken}, self._language)

    def _meaning(self, form: str) -> Any:
        """A synonym from training leads on to what `set_values` gave for its value."""
        value = self._trained.values[form]
        for name in (form, value):
            if isinstance(name, str) and (forms := self._given.same(name)):
                return _sole([self._given.values[form] for form in forms], value)
        return value

    def _parse(self, text: str, now: datetime, times: Sequence[tuple[str, str]]) -> Any:
        from .typed import read_time_among, read_typed

        listed = _sole([self._trained.values[form] for form in self._trained.same(text)], text)
        if self.type == "time":
            value = read_time_among(str(listed), times, self._language, now)
        else:
            value = read_typed(self.type, str(listed), self._language, now)
        return listed if value is None else value


def _sole(values: Sequence[Any], otherwise: Any) -> Any:
    """The one value that all candidates have."""
    return values[0] if values and all(value is values[0] or value == values[0] for value in values) else otherwise
