"""Checks the tagger's answer against the templates, so that a sentence they don't explain gives no command."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .grammar import NAME, NO_DOMAIN, Form, Grammar, list_of
from .wording import HOUSE_WORDS, SMALL_WORDS, Asides, Reach, reach_of

# In words missing or added; a small word counts a half. Free text can swallow anything, so less may differ around it.
FURTHEST, FURTHEST_WITH_FREE_TEXT = 2.5, 1
FEWEST_ANCHORS = 3  # words and slots that must be left around free text when one is lost


class Said(NamedTuple):
    label: str
    references: tuple[str, ...]  # sorted
    domain: str | None  # of the entity named, if any
    words: Sequence[str]  # outside the slots
    leads: frozenset[str]  # the last meaningful word before each stretch of free text


class Fit(NamedTuple):
    distance: float
    reach: Reach | None  # None where the command names its own target


class _Pattern(NamedTuple):
    """A form, with what every check needs of it."""

    form: Form
    words: frozenset[str]
    lists: list[str]
    family: tuple[str, bool]  # its intent, and whether it names a target
    domains: Sequence[str]
    survives_a_loss: bool


class Fitter:
    def __init__(self, grammar: Grammar, asides: Asides) -> None:
        self._grammar, self._asides = grammar, asides
        self._by_shape: dict[tuple[str, ...], list[_Pattern]] = defaultdict(list)
        self._lexicons: dict[tuple[str, bool, str], set[str]] = defaultdict(set)
        for pattern in map(self._pattern, grammar.forms):
            self._by_shape[self._shape(pattern.lists)].append(pattern)
            intent, targeted = pattern.family
            for domain in pattern.domains:
                self._lexicons[intent, True, domain] |= pattern.words
                self._lexicons[intent, targeted, domain] |= pattern.words

    def fit(self, said: Said) -> Fit | None:
        """How near it is to a template that gives its label and slots. None if far, or another meaning is as near."""
        lists, own, rivals = list(map(list_of, said.references)), list[_Pattern](), list[_Pattern]()
        for pattern in self._by_shape.get(self._shape(lists), ()):
            if pattern.form.label != said.label or pattern.lists != lists:
                rivals.append(pattern)
            elif pattern.form.references == said.references:  # else only the order differs, which the tagger judges
                own.append(pattern)
        reach = Reach.ROOM if any(pattern.form.here for pattern in own) else None
        if reach and not all(pattern.form.here for pattern in own):
            # The choice between this room and the whole house is never the tagger's.
            reach = reach_of([said.words[position] for position in self._asides.others(said.words)])
            own = [pattern for pattern in own if reach is (Reach.ROOM if pattern.form.here else Reach.HOUSE)]
        meaningful = frozenset(self._asides.meaningful(said.words))
        distance = self._nearest(own, said, meaningful)
        if distance > (FURTHEST_WITH_FREE_TEXT if said.leads else FURTHEST):
            return None
        if reach is Reach.HOUSE and distance >= 1 and HOUSE_WORDS.isdisjoint(meaningful):  # `here` may be what was lost
            return None
        return None if distance and self._nearest(rivals, said, meaningful) <= distance else Fit(distance, reach)

    def _nearest(self, patterns: Iterable[_Pattern], said: Said, meaningful: frozenset[str]) -> float:
        nearest = float("inf")
        for pattern in patterns:
            if (distance := self._distance(pattern, said, meaningful)) is not None:
                nearest = min(nearest, distance)
            if not nearest:
                break
        return nearest

    def _distance(self, pattern: _Pattern, said: Said, meaningful: frozenset[str]) -> float | None:
        form = pattern.form
        if said.domain is not None and form.domains is not None and said.domain not in form.domains:
            return None
        if not said.leads.issubset(form.leads):  # or `don't` could pass for the name of a timer
            return None
        # An added word must come from a like template: `open` is no way to lock a door, and `except` is in none.
        added, domain = meaningful - pattern.words, pattern.domains[0] if said.domain is None else said.domain
        if not added.issubset(self._lexicons.get((*pattern.family, domain), ())):
            return None
        missing = [need for need in form.needs if not _holds(said.words, need, pattern.words)]
        lost = sum(map(SMALL_WORDS.isdisjoint, missing))
        recognisable = pattern.survives_a_loss and (meaningful or len(pattern.lists) > 1)
        if lost > 1 or (lost and not recognisable) or (missing and "" in said.leads):
            return None
        return len(added) + (len(missing) + lost) / 2

    def _pattern(self, form: Form) -> _Pattern:
        meaning, lists = self._grammar.meanings[form.label], list(map(list_of, form.references))
        kinds = [self._grammar.lists[name].kind for name in lists]
        domains: Sequence[str] = (str(meaning.fixed.get("domain", NO_DOMAIN)),)
        if NAME in lists:
            domains = form.domains or (NO_DOMAIN, *self._grammar.domains)
        anchors = sum(map(SMALL_WORDS.isdisjoint, form.needs)) + sum(kind != "wildcard" for kind in kinds)
        survives_a_loss = "wildcard" not in kinds or anchors > FEWEST_ANCHORS
        family = meaning.intent, "names" in kinds
        return _Pattern(form, frozenset(form.words.split()), lists, family, domains, survives_a_loss)

    def _shape(self, lists: Iterable[str]) -> tuple[str, ...]:
        """Slots that the same words could fill: any number may be hours, or a brightness."""
        kinds = ((self._grammar.lists[name].kind, name) for name in lists)
        return tuple(sorted(kind if kind in ("range", "wildcard") else name for kind, name in kinds))


def _holds(words: Sequence[str], fragments: Sequence[str], whole_words: frozenset[str]) -> bool:
    """`minute` is in `minutes`, but `in` is not."""
    text = " ".join(words)
    return any(part in (words if len(part) < 3 and part in whole_words else text) for part in fragments)
