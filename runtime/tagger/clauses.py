"""Cuts a sentence where its words' intents change. Words that join commands vote for no intent."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple


class Clause(NamedTuple):
    start: int
    stop: int
    intent: int


def clauses(votes: Sequence[int], no_intent: int) -> list[Clause]:
    """A lone word that differs from the words beside it is taken for a slip, unless joining words set it apart."""
    found: list[Clause] = []
    start = 0
    for intent, run in groupby(votes):
        stop = start + len(list(run))
        if intent != no_intent:
            last = found[-1] if found and found[-1].stop == start else None
            if last and (last.intent == intent or stop - start == 1):
                found[-1] = last._replace(stop=stop)
            elif last and last.stop - last.start == 1:
                found[-1] = Clause(last.start, stop, intent)
            else:
                found.append(Clause(start, stop, intent))
        start = stop
    return found
