"""The parser of a model that was trained from templates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from ..errors import InputError
from ..family import Parser
from ..inputs import Act, Hypotheses
from ..results import Command, Resolver, Result
from .commands import Attempt, CommandReader, implied_slot
from .grammar import AREA, HOME_LISTS, NAME, NO_DOMAIN, SATELLITE, Grammar, list_of, slot_of
from .home import Entries, Home, Named, entity_entries
from .slot_lists import ListReader
from .wording import ASIDES, JOINERS, Asides, Reach, Word, heard_words, reach_of, spellings

DEFAULT_SATELLITE = "default"
MAX_COMMANDS = 8
MAX_WORDS = 100


class TemplateParser:
    def __init__(
        self, grammar: Grammar, tagger: Parser, labels: Sequence[str], language: str, threshold: float
    ) -> None:
        self._grammar, self._language, self._threshold = grammar, language, threshold
        self._labels, self._asides = labels, Asides(grammar.skip_words)
        self._reader = CommandReader(grammar, tagger, self._asides)
        intents = list(intents_of(grammar))
        self._intent_of_label = [intents.index(grammar.meanings[label].intent) for label in labels]
        texts = {form.words for form in grammar.forms} | {*ASIDES, *grammar.skip_words}
        texts |= {spoken for item in grammar.lists.values() if item.kind == "values" for spoken in item.values}
        self._literals = frozenset(spellings(" ".join(texts)))
        self._lists = {name: ListReader(item, language) for name, item in grammar.lists.items() if item.kind != "names"}
        self._given: dict[str, Entries] = {}
        self._home = self._build_home()
        self._areas: Mapping[str, Any] = {}

    def set_names(self, slot: str, names: Mapping[str, Any]) -> None:
        if slot == SATELLITE:
            self._areas = _checked_areas(names)
            return
        lists = lists_of(self._grammar)[slot]
        if not lists and slot not in HOME_LISTS:
            raise InputError(f"The slot {slot!r} holds a number or free text, so it takes no names.")
        for name in sorted(lists):
            if name == NAME:
                domain_needed = all(
                    form.domains is not None for form in self._grammar.forms if NAME in map(list_of, form.references)
                )
                self._given[name] = entity_entries(names, domain_needed)
            elif name in self._lists:
                self._lists[name] = ListReader(self._grammar.lists[name], self._language, names)
            else:
                self._given[name] = [(spoken, Named(name, value)) for spoken, value in names.items()]
        self._home = self._build_home()

    def parse(self, text: str, context: Sequence[Act], allowed: bytes, resolver: Resolver) -> Result:
        words, labels = heard_words(text), bytes(allowed[intent] for intent in self._intent_of_label)
        if len(words) > MAX_WORDS:
            return Result(text)
        whole = self._best(text, words, labels)
        attempts = [whole]
        if not whole.command:
            attempts = self._clauses(text, words, labels) or [self._runner_up(text, words, whole)]
        area, commands = self._area(context), list[Command]()
        for _, command, reach, _, _ in attempts:
            here = reach is Reach.ROOM
            if command is None or command.confidence < self._threshold or (here and area is None):
                commands = []  # half of what was asked may be worse than none of it
                break
            slots = (*command.slots, implied_slot(AREA, area)) if here else command.slots
            commands.append(Command(command.intent, command.confidence, slots))
        ranking = partial(self._ranking, (attempts[0] if commands else whole).tagged)
        return Result(text, tuple(commands), ranking, whole.tagged.complete)

    def parse_batch(self, texts: Sequence[str], allowed: bytes, resolver: Resolver) -> list[Result]:
        return [self.parse(text, (), allowed, resolver) for text in texts]

    def parse_nbest(self, hypotheses: Hypotheses, context: Sequence[Act], allowed: bytes, resolver: Resolver) -> Result:
        """The outcome with the most weight wins, and not understanding is an outcome too."""
        weights: defaultdict[str, float] = defaultdict(float)
        results: dict[str, Result] = {}
        for text, weight in hypotheses:
            result = self.parse(text, context, allowed, resolver)
            outcome = repr(
                [(item.intent, [(slot.name, slot.value) for slot in item.slots]) for item in result.commands]
            )
            weights[outcome] += weight
            results.setdefault(outcome, result)
        return results[max(weights, key=weights.__getitem__)]

    def _best(self, text: str, words: list[Word], labels: bytes) -> Attempt:
        """A filler can hide a name, as in `the desk like lamp`, so a sentence that fails is tried without them."""
        attempt = self._nearest(text, words, labels)
        if not attempt.command and len(kept := self._asides.others([word.spelling for word in words])) < len(words):
            plain = self._nearest(text, [words[position] for position in kept], labels)
            return plain if plain.command else attempt
        return attempt

    def _nearest(self, text: str, words: list[Word], labels: bytes) -> Attempt:
        attempts = []
        for reading in self._home.readings([word.spelling for word in words], self._literals, self._reader.vocabulary):
            attempts.append(self._reader.attempt(text, words, reading, labels, self._lists))
            if attempts[-1].distance == 0:
                break
        return min(attempts, key=lambda attempt: attempt.distance)

    def _runner_up(self, text: str, words: list[Word], first: Attempt) -> Attempt:
        """The templates have ruled out the tagger's choice. Its next may stand, if it fits one word for word."""
        (_, its_share), *others = first.tagged.ranking or [("", 0.0)]
        if others:
            only = bytes(label == others[0][0] for label in self._labels)
            second = self._nearest(text, words, only)
            if second.command and second.distance == 0:
                confidence = min(1.0, second.command.confidence / max(1 - its_share, 1e-6))
                return second._replace(command=Command(second.command.intent, confidence, second.command.slots))
        return first

    def _clauses(self, text: str, words: list[Word], labels: bytes) -> list[Attempt]:
        clauses = [list(run) for joins, run in groupby(words, lambda word: word.spelling in JOINERS) if not joins]
        attempts = [self._best(text, clause, labels) for clause in clauses] if 1 < len(clauses) <= MAX_COMMANDS else []
        # One clause's room may hold for the others: `turn off all the lights and close the blinds in here`.
        if (
            Reach.HOUSE in (attempt.reach for attempt in attempts)
            and reach_of([word.spelling for word in words]) is not Reach.HOUSE
        ):
            return []
        # A bare name turns it on, which is not what `turn off the lamp and the fan` means.
        return attempts if all(attempt.has_verb and attempt.distance < 1 for attempt in attempts) else []

    def _area(self, context: Sequence[Act]) -> Any:
        """A satellite that is not in the map is in no known room; it is not in the default one."""
        satellites = []
        for _, slot, value in context:
            if slot == AREA and value:
                return value
            if slot == SATELLITE:
                satellites.append(str(value))
        return next(filter(None, map(self._areas.get, satellites or [DEFAULT_SATELLITE])), None)

    def _ranking(self, tagged: Result) -> list[tuple[str, float]]:
        """Each intent has the confidence of its best label, as the labels are calibrated one by one."""
        ranking: dict[str, float] = {}
        for label, confidence in tagged.ranking:
            ranking.setdefault(self._grammar.meanings[label].intent, confidence)
        return list(ranking.items())

    def _build_home(self) -> Home:
        entries = [entry for given in self._given.values() for entry in given]
        for name, item in self._grammar.lists.items():
            for spoken, value in item.values.items() if item.kind == "names" else ():
                entries.append((spoken, Named(name, value, item.domains.get(spoken, NO_DOMAIN))))
        return Home(entries, self._language)


def intents_of(grammar: Grammar) -> tuple[str, ...]:
    return tuple(sorted({meaning.intent for meaning in grammar.meanings.values()}))


def lists_of(grammar: Grammar) -> dict[str, set[str]]:
    """For each slot, the lists to which `set_values` adds."""
    lists = {slot: {slot} & grammar.lists.keys() for slot in (*HOME_LISTS, SATELLITE)}
    for reference in sorted({reference for form in grammar.forms for reference in form.references}):
        takes_names = grammar.lists[list_of(reference)].kind in ("names", "values")
        lists.setdefault(slot_of(reference), set()).update([list_of(reference)] if takes_names else [])
    return {slot: names for slot, names in lists.items() if not slot.startswith("@")}


def _checked_areas(satellites: Mapping[str, Any]) -> Mapping[str, Any]:
    for satellite, area in satellites.items():
        if area is satellite or not isinstance(area, str | int):
            raise InputError(f"The satellite {satellite!r} has no area. Map each satellite's id to its area's name.")
    return {satellite: str(area) for satellite, area in satellites.items()}
