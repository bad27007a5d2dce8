"""A batch on several cores. While one thread is in native code, another runs the Python around it."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

MOST_THREADS = 4  # more would only wait for the GIL

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def across_cores(work: Callable[[Sequence[Item]], list[Answer]], items: Sequence[Item], share: int) -> list[Answer]:
    """`work` of `share` items at a time, in order. No thread outlives the call, so a process may fork after it."""
    shares = [items[start : start + share] for start in range(0, len(items), share)]
    threads = min(len(shares) // 2, _cores(), MOST_THREADS)
    if threads < 2:
        return [answer for part in shares for answer in work(part)]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        return [answer for answers in pool.map(work, shares) for answer in answers]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
