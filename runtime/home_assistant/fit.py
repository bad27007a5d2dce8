"""Checks the tagger's answer against the templates, so that a sentence they don't explain gives no command."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .grammar import NAME, NO_DOMAIN, Form, Grammar, list_of
from .wording import SMALL_WORDS, Reach, aside_pattern, reach_of

FURTHEST = 2.5  # words missing or added; a small word counts a half


class Fit(NamedTuple):
    form: Form
    distance: float


class _Said(NamedTuple):
    """The words outside the slots."""

    text: str
    meaningful: frozenset[str]
    domain: str | None  # of the entity named, if any


class Fitter:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._asides = aside_pattern(grammar.skip_words)
        self._by_shape: dict[tuple[str, ...], list[Form]] = defaultdict(list)
        self._words = {form.words: frozenset(form.words.split()) for form in grammar.forms}
        self._lexicons: dict[tuple[str, str, bool], set[str]] = defaultdict(set)
        for form in grammar.forms:
            self._by_shape[self._shape(form.references)].append(form)
            for domain in self._domains(form):
                for targeted in {True, self._has_target(form)}:
                    self._lexicons[grammar.meanings[form.label].intent, domain, targeted] |= self._words[form.words]

    def fit(self, label: str, references: tuple[str, ...], domain: str | None, words: Sequence[str]) -> Fit | None:
        """The nearest template that gives this label and these slots. None if another meaning is as near."""
        text = " ".join(words)
        plain = self._asides.sub("", text).split()
        said = _Said(text, frozenset(plain) - SMALL_WORDS, domain)
        own, rivals = list[Form](), list[Form]()
        for form in self._by_shape.get(self._shape(references), ()):
            (own if form.label == label and form.references == references else rivals).append(form)
        if len({form.here for form in own}) > 1:  # the choice between a room and the house is never the tagger's
            reach = reach_of(plain)
            own = [form for form in own if reach is (Reach.ROOM if form.here else Reach.HOUSE)]
        best = self._nearest(own, said)
        if best and best.distance and (rival := self._nearest(rivals, said)) and rival.distance <= best.distance:
            return None
        return best

    def is_meaningful(self, words: Sequence[str]) -> bool:
        return not SMALL_WORDS.issuperset(self._asides.sub("", " ".join(words)).split())

    def _nearest(self, forms: Iterable[Form], said: _Said) -> Fit | None:
        fits = (Fit(form, distance) for form in forms if (distance := self._distance(form, said)) is not None)
        return min(fits, key=lambda fit: fit.distance, default=None)

    def _distance(self, form: Form, said: _Said) -> float | None:
        if said.domain is not None and form.domains is not None and said.domain not in form.domains:
            return None
        added = said.meaningful - self._words[form.words]
        # An added word must come from a like template: `open` is no way to lock a door, and `except` is in none.
        domain = self._domains(form)[0] if said.domain is None else said.domain
        if added and not added <= self._lexicons.get(
            (self._grammar.meanings[form.label].intent, domain, self._has_target(form)), set()
        ):
            return None
        missing = [need for need in form.needs if not any(fragment in said.text for fragment in need)]
        lost = sum(SMALL_WORDS.isdisjoint(need) for need in missing)
        # Free text can swallow anything, so the words around it must all be there.
        if lost > 1 or (lost and ("wildcard" in self._kinds(form) or not said.meaningful)):
            return None
        distance = len(added) + (len(missing) + lost) / 2
        return distance if distance <= FURTHEST else None

    def _shape(self, references: Iterable[str]) -> tuple[str, ...]:
        """Slots that the same words could fill: any number may be hours, or a brightness."""
        lists = self._grammar.lists
        names = (list_of(reference) for reference in references)
        return tuple(sorted(kind if (kind := lists[name].kind) in ("range", "wildcard") else name for name in names))

    def _domains(self, form: Form) -> Sequence[str]:
        if NAME in map(list_of, form.references):
            return (NO_DOMAIN, *self._grammar.domains) if form.domains is None else form.domains or (NO_DOMAIN,)
        return (str(self._grammar.meanings[form.label].fixed.get("domain", NO_DOMAIN)),)

    def _has_target(self, form: Form) -> bool:
        return "names" in self._kinds(form)

    def _kinds(self, form: Form) -> list[str]:
        return [self._grammar.lists[list_of(reference)].kind for reference in form.references]
