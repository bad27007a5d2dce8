"""Weights and spans in the form that `kernels/cuda/layout.py` describes."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...kernels.cuda.layout import QUAD, Matrix, Table
from ...weights import Quantised

Span = tuple[int, int]  # a sentence's first row, and its words


def end_to_end(lengths: Sequence[int]) -> list[Span]:
    return list(zip(accumulate(lengths, initial=0), lengths, strict=False))


def padded_spans(lengths: Sequence[int], blocks: int, rows: int) -> list[Span]:
    """In a table of `blocks` sentences of `rows` words. A block that is left over has no words."""
    return [(block * rows, lengths[block] if block < len(lengths) else 0) for block in range(blocks)]


def span_cells(spans: Iterable[Span]) -> bytes:
    return array("i", chain.from_iterable(spans)).tobytes()


class Image:
    """One buffer's content. Whatever is not put there is zero."""

    def __init__(self, cells: int) -> None:
        self.cells = np.zeros(cells, np.int32)

    def put(self, offset: int, *parts: NDArray[Any]) -> None:
        content = np.concatenate([part.ravel() for part in parts]).view(np.uint8)
        self.cells[offset:].view(np.uint8)[: len(content)] = content

    def put_table(self, table: Table, vectors: Quantised) -> None:
        self.put(table.values, vectors[0])
        self.put(table.scales, vectors[1])

    def put_matrix(self, matrix: Matrix, *stacked: Quantised) -> None:
        values = np.zeros((matrix.rows, matrix.quads * QUAD * 4), np.int8)
        values[:, : matrix.columns] = np.concatenate([part for part, _ in stacked])
        self.put(matrix.values, values.reshape(matrix.rows, matrix.quads, -1).transpose(1, 0, 2))
        self.put(matrix.scales, *(scales for _, scales in stacked))
