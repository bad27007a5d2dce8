"""Sentences of a set length, cut from real ones."""

import random
from collections.abc import Sequence
from pathlib import Path

from runtime.text import words

LENGTHS = (4, 12, 32)
WARM_UP_CALLS = 3


def own_sentences() -> list[str]:
    return Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines()


def of_length(sentences: Sequence[str], length: int, count: int) -> list[list[str]]:
    """`count` runs of `length` words, each starting somewhere in the sentences and going on through the next ones."""
    running = [word for sentence in sentences for word in words(sentence)]
    starts = random.Random(length).choices(range(len(running)), k=count)
    return [[running[(start + offset) % len(running)] for offset in range(length)] for start in starts]
