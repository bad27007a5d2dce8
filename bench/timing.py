"""Side-by-side timing, and the tables that hold it."""

import gc
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

TURN = 25  # calls before the next contender's turn

Call = Callable[[Any], object]
Timings = Mapping[str, Mapping[str, float]]


@dataclass
class Table:
    title: str
    rows: dict[str, dict[str, float]] = field(default_factory=dict)  # contender -> column -> figure
    ratios: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, label: str, timings: Timings) -> None:
        """Add the columns `<label> p50` and `<label> p99`."""
        for name, figures in timings.items():
            self.rows.setdefault(name, {}).update({f"{label} {key}".strip(): value for key, value in figures.items()})

    def compare(self, case: str, timings: Timings, ours: Iterable[str], theirs: Iterable[str]) -> None:
        """Add the ratio of the fastest on each side, if both were timed."""
        medians = [{name: timings[name]["p50"] for name in side if name in timings} for side in (ours, theirs)]
        if all(medians):
            best, rival = (min(side, key=side.__getitem__) for side in medians)
            self.ratios[f"{case}, {best} against {rival}"] = medians[1][rival] / medians[0][best]

    def __str__(self) -> str:
        columns = list(dict.fromkeys(column for row in self.rows.values() for column in row))
        width = max(map(len, self.rows), default=0)
        lines = [self.title, " " * width + "".join(f"  {column:>8}" for column in columns)]
        for name, row in self.rows.items():
            cells = (f"  {f'{row[column]:.1f}' if column in row else '-':>{max(len(column), 8)}}" for column in columns)
            lines.append(name.ljust(width) + "".join(cells))
        return "\n".join([*lines, *(f"{name}: {ratio:.1f}x" for name, ratio in self.ratios.items()), *self.notes])


def interleave(calls: Mapping[str, Call], items: Sequence[Any], warm_up: Sequence[Any]) -> dict[str, dict[str, float]]:
    """Each contender's p50 and p99 in microseconds, calling it once on each item.

    Contenders take short turns, so that they all meet the same machine noise.
    """
    times: dict[str, list[int]] = {name: [] for name in calls}
    gc.collect()
    gc.freeze()  # or a collection would walk every peer's modules, and be charged to whichever call it fell in
    for start in range(0, len(items), TURN):
        for name, call in calls.items():
            for item in warm_up:  # the last contender pushed this one's weights out of the caches
                call(item)
            for item in items[start : start + TURN]:
                began = time.perf_counter_ns()
                call(item)
                times[name].append(time.perf_counter_ns() - began)
    return {
        name: {f"p{rank}": float(np.percentile(taken, rank)) / 1000 for rank in (50, 99)}
        for name, taken in times.items()
    }
