"""What was expected of each example beside what was found, in the same terms for both families."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from runtime import Result
from runtime.text import word_spans

from ..data.examples import Example, Span, covered_words
from ..tagger.scoring import BETWEEN_INTENTS, spans_of


class Filling(NamedTuple):
    slot: str
    words: str
    place: object  # tells apart the same words said twice


class Meaning(NamedTuple):
    intents: frozenset[str]  # empty: not understood
    slots: Counter[Filling]

    @property
    def label(self) -> str | None:
        return " + ".join(sorted(self.intents)) or None


class Case(NamedTuple):
    text: str
    expected: Meaning
    found: Meaning
    unrejected: Meaning  # what is found with rejection off
    confidence: float  # of the least sure command, with rejection off


def case_of(example: Any, parse: Callable[..., Result], parse_unrejected: Callable[..., Result]) -> Case:
    if isinstance(example, Example):
        results = [each(example.text) for each in (parse, parse_unrejected)]
        expected = _on_words(example.text, [example.intent or ""], example.spans)
        found, unrejected = map(_found_on_words, results)
    else:
        results = [each(example.hypotheses, context=example.context) for each in (parse, parse_unrejected)]
        expected = _of_acts(list(example.acts))
        found, unrejected = map(_found_acts, results)
    confidence = min((command.confidence for command in results[1].commands), default=0.0)
    return Case(example.text, expected, found, unrejected, confidence)


def _on_words(text: str, labels: list[str], spans: tuple[Span, ...]) -> Meaning:
    """As in scoring, a slot is right when it covers the same words."""
    places = word_spans(text)
    fillings = (
        Filling(slot, text[places[positions[0]][0] : places[positions[-1]][1]] if positions else "", positions)
        for slot, positions in covered_words(text, spans)
    )
    intents = frozenset(intent for label in labels for intent in label.split(BETWEEN_INTENTS) if intent)
    return Meaning(intents, Counter(fillings))


def _found_on_words(result: Result) -> Meaning:
    return _on_words(result.text, [command.intent for command in result.commands], spans_of(result))


def _of_acts(acts: list[tuple[str, str | None, Any]]) -> Meaning:
    fillings = {Filling(slot, "" if value is None else str(value), act): 1 for act, slot, value in acts if slot}
    return Meaning(frozenset(act for act, _, _ in acts), Counter(fillings))


def _found_acts(result: Result) -> Meaning:
    return _of_acts(
        [(command.intent, None, None) for command in result.commands]
        + [(command.intent, slot.name, slot.value) for command in result.commands for slot in command.slots]
    )
