"""Slot F1 over exact spans, intent accuracy and exact match, in percent."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from runtime import Result

from ..data.examples import Example, Span, covered_words


def score(parse: Callable[[str], Result], examples: Sequence[Example]) -> dict[str, float]:
    return score_results([parse(example.text) for example in examples], examples)


def score_results(results: Sequence[Result], examples: Sequence[Example]) -> dict[str, float]:
    """A span is right when it has the gold slot and covers the same words. Unknown gold labels count as errors."""
    matched = spans = right_intents = exact = 0
    for result, example in zip(results, examples, strict=True):
        predicted = tuple(Span(slot.name, slot.start or 0, slot.end or 0) for slot in result.slots)
        found, gold = (Counter(covered_words(example.text, side)) for side in (predicted, example.spans))
        matched += (found & gold).total()
        spans += found.total() + gold.total()
        right_intents += result.intent == example.intent
        exact += result.intent == example.intent and found == gold
    return {
        "slot_f1": 200 * matched / spans if spans else 100.0,
        "intent_accuracy": 100 * right_intents / len(examples),
        "exact_match": 100 * exact / len(examples),
    }


def example_from_json(row: list[Any]) -> Example:
    text, intent, spans = row
    return Example(text, intent, tuple(Span(*span) for span in spans))
