"""Micro F1 over a turn's (act, slot, value) triples and over its values alone, and exact match, in percent."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from runtime import Result
from runtime.pointer.encoding import Words, spell

from ..data.turns import Turn

Meaning = set[tuple[str, str | None, Words | None]]


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def score(parse: Callable[..., Result], examples: Sequence[Turn]) -> dict[str, float]:
    return score_results([parse(turn.hypotheses, context=turn.context) for turn in examples], examples)


def score_results(results: Sequence[Result], examples: Sequence[Turn]) -> dict[str, float]:
    found, gold = [understood(result) for result in results], [meant(turn) for turn in examples]
    return {
        "slu_f1": micro(found, gold).f1,
        "value_f1": micro(map(values, found), map(values, gold)).f1,
        "exact_match": 100 * sum(ours == theirs for ours, theirs in zip(found, gold, strict=True)) / len(gold),
    }


def understood(result: Result) -> Meaning:
    triples: list[tuple[str, str | None, Any]] = []
    for command in result.commands:
        triples += [(command.intent, slot.name, slot.value) for slot in command.slots]
        if not command.slots:
            triples.append((command.intent, None, None))
    return _meaning(triples)


def meant(turn: Turn) -> Meaning:
    return _meaning(turn.acts)


def values(meaning: Meaning) -> list[Words]:
    """Whatever their acts and slots."""
    return [value for _, _, value in meaning if value is not None]


def micro(found: Iterable[Iterable[Hashable]], gold: Iterable[Iterable[Hashable]]) -> Score:
    """Each argument has a turn's items, for every turn."""
    pairs = [(Counter(ours), Counter(theirs)) for ours, theirs in zip(found, gold, strict=True)]
    right = sum((ours & theirs).total() for ours, theirs in pairs)
    returned, wanted = sum(ours.total() for ours, _ in pairs), sum(theirs.total() for _, theirs in pairs)
    return Score(_percent(right, returned), _percent(right, wanted), _percent(2 * right, returned + wanted))


def example_from_json(row: list[Any]) -> Turn:
    hypotheses, acts, context = (tuple(map(tuple, part)) for part in row[:3])
    return Turn(hypotheses, acts, context, row[3])


def _meaning(triples: Iterable[tuple[str, str | None, Any]]) -> Meaning:
    """Values match when their words do, whatever the case or punctuation."""
    return {(act, slot, None if value is None else spell(str(value))) for act, slot, value in triples}


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 100.0
