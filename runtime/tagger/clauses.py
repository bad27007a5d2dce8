"""Cuts a sentence where its words' intents change. Words that join commands vote for no intent."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple


class Clause(NamedTuple):
    start: int
    stop: int
    intent: int


def part_repeats(
    votes: Sequence[int], keys: Sequence[str], tags: Sequence[int], joiners: Collection[str], no_intent: int
) -> list[int]:
    """Joining words vote for no intent where the sentence's first word follows them: `dim the hall and dim the den`.

    Both sides have one intent there, so the votes often run straight through.
    """
    parted = list(votes)
    for position in range(3, len(keys) - 1):
        if keys[position] == keys[0] and not tags[position]:
            while position > 2 and keys[position := position - 1] in joiners and not tags[position]:
                parted[position] = no_intent
    return parted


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
