"""Slot F1 over exact spans, intent accuracy and exact match, in percent."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from runtime import Result

from ..data.examples import Example, Span, covered_words

BETWEEN_INTENTS = "#"  # in the label of a sentence that has several


def score(parse: Callable[[str], Result], examples: Sequence[Example]) -> dict[str, float]:
    return score_results([parse(example.text) for example in examples], examples)


def score_results(results: Sequence[Result], examples: Sequence[Example]) -> dict[str, float]:
    """A span is right when it has the gold slot and covers the same words. Unknown gold labels count as errors.

    Out-of-scope examples count only toward their own recall.
    """
    matched = spans = right_intents = exact = 0
    rejections = []
    for result, example in zip(results, examples, strict=True):
        right = has_right_intents(result, example)
        if example.intent is None:
            rejections.append(right)
            continue
        found, gold = (Counter(covered_words(example.text, side)) for side in (spans_of(result), example.spans))
        matched += (found & gold).total()
        spans += found.total() + gold.total()
        right_intents += right
        exact += right and found == gold
    scores = {}
    if in_scope := len(examples) - len(rejections):
        scores["slot_f1"] = 200 * matched / spans if spans else 100.0
        scores["intent_accuracy"] = 100 * right_intents / in_scope
        scores["exact_match"] = 100 * exact / in_scope
    if rejections:
        scores["out_of_scope_recall"] = 100 * sum(rejections) / len(rejections)
    return scores


def spans_of(result: Result) -> tuple[Span, ...]:
    slots = (slot for command in result.commands for slot in command.slots)
    return tuple(Span(slot.name, slot.start or 0, slot.end or 0) for slot in slots)


def has_right_intents(result: Result, example: Example) -> bool:
    """All of them, in any order."""
    found = [intent for command in result.commands for intent in command.intent.split(BETWEEN_INTENTS)]
    return sorted(found) == sorted(example.intent.split(BETWEEN_INTENTS) if example.intent else [])


def example_from_json(row: list[Any]) -> Example:
    text, intent, spans = row
    return Example(text, intent, tuple(Span(*span) for span in spans))
