"""What callers may pass to the engine, and its limits."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice
from numbers import Real
from typing import Any

from .errors import InputError

MAX_TEXT_LENGTH = 8192
MAX_HYPOTHESES = 100
MAX_CONTEXT_ACTS = 100
MAX_BATCH = 1_000_000

NBest = Sequence[tuple[str, float]]  # (text, log score)
Hypotheses = list[tuple[str, float]]  # (text, probability), likeliest first
Act = tuple[str, str | None, Any]  # (act, slot, value)


def check_text(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"Expected text as a str, found {type(text).__name__}. Decode or convert it first.")
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(
            f"The text has too many characters; the limit is {MAX_TEXT_LENGTH:,}. Parse one utterance at a time."
        )
    return text


def check_batch(texts: object) -> list[str]:
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise InputError(f"Expected a list of texts, found {type(texts).__name__}. Use parse() for one text.")
    batch = list(islice(texts, MAX_BATCH + 1))
    if len(batch) > MAX_BATCH:
        raise InputError(f"The batch has more than {MAX_BATCH:,} texts, which is the limit. Parse it in parts.")
    return list(map(check_text, batch))


def check_now(now: object) -> datetime:
    if not isinstance(now, datetime):
        raise InputError(f"Expected `now` as a datetime, found {type(now).__name__}. Pass one, or None for the clock.")
    return now


def weigh_hypotheses(nbest: object) -> Hypotheses:
    """Turn log scores into probabilities that sum to 1."""
    checked = []
    for text, score in _rows(nbest, 2, MAX_HYPOTHESES, "a str, or a list of (text, log score) pairs"):
        if not isinstance(score, float | Real) or not score < math.inf:
            raise InputError(
                f"A hypothesis has the score {score!r}; expected a log score: a number, or minus infinity."
            )
        checked.append((check_text(text), float(score)))
    checked.sort(key=lambda hypothesis: -hypothesis[1])
    masses = [1.0 if score == checked[0][1] else math.exp(score - checked[0][1]) for _, score in checked]
    total = sum(masses)
    return [(text, mass / total) for (text, _), mass in zip(checked, masses, strict=True)]


def check_context(context: object) -> list[Act]:
    acts = []
    for act, slot, value in _rows(context, 3, MAX_CONTEXT_ACTS, "context as a list of (act, slot, value) triples"):
        if not isinstance(act, str) or not isinstance(slot, str | None):
            raise InputError(f"The context holds {(act, slot, value)!r}; expected an act's name, and a slot's or None.")
        acts.append((act, slot, value))
    return acts


def intent_mask(chosen: Iterable[str], known: Sequence[str]) -> bytes:
    """A byte for each known intent: 1 where it may be returned."""
    if isinstance(chosen, str) or not isinstance(chosen, Iterable):
        raise InputError(f"Expected intents as a list of names, found {chosen!r}. Put the name in a list.")
    mask = bytearray(len(known))
    for name in chosen:
        if name not in known:
            raise InputError(f"The model has no intent {name!r}. Choose from: {', '.join(known)}.")
        mask[known.index(name)] = 1
    if not any(mask):
        raise InputError("The list of intents is empty. Name at least one, or pass None for all.")
    return bytes(mask)


def _rows(rows: object, width: int, limit: int, expected: str) -> Sequence[Sequence[Any]]:
    if not isinstance(rows, list | tuple):
        raise InputError(f"Expected {expected}, found {type(rows).__name__}.")
    if len(rows) > limit:
        raise InputError(f"Expected {expected}, at most {limit} of them; found {len(rows):,}. Keep the best ones.")
    for row in rows:
        if not isinstance(row, list | tuple) or len(row) != width:
            raise InputError(f"Expected {expected}, found the item {row!r:.80}.")
    return rows
