"""A small sample of hashes that tells whether a model was trained on some sentences, without holding them."""

import zlib
from collections.abc import Iterable, Sequence

from .data.examples import Example

_SIZE = 64


def fingerprint(examples: Iterable[Example]) -> list[int]:
    """The smallest hashes, so that any other set's overlap can be estimated from its own smallest."""
    return sorted(_hashes(examples))[:_SIZE]


def share_trained_on(examples: Iterable[Example], trained: Sequence[int]) -> float:
    """About what share of `examples` was in the data that has the fingerprint `trained`."""
    comparable = {value for value in _hashes(examples) if len(trained) < _SIZE or value <= trained[-1]}
    return len(comparable.intersection(trained)) / len(comparable) if comparable else 0.0


def _hashes(examples: Iterable[Example]) -> set[int]:
    return {zlib.crc32(example.text.encode(errors="replace")) for example in examples}
