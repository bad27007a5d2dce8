"""Weights in the form that `kernels/cuda/layout.py` describes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...kernels.cuda.layout import QUAD, Matrix
from ...weights import Floats

Quantised = tuple[NDArray[np.int8], Floats]


class Image:
    """One buffer's content. Whatever is not put there is zero."""

    def __init__(self, cells: int) -> None:
        self.cells = np.zeros(cells, np.int32)

    def put(self, offset: int, *parts: NDArray[Any]) -> None:
        content = np.concatenate([part.ravel() for part in parts]).view(np.uint8)
        self.cells[offset:].view(np.uint8)[: len(content)] = content

    def put_matrix(self, matrix: Matrix, *stacked: Quantised) -> None:
        values = np.zeros((matrix.rows, matrix.quads * QUAD * 4), np.int8)
        values[:, : matrix.columns] = np.concatenate([part for part, _ in stacked])
        self.put(matrix.values, values.reshape(matrix.rows, matrix.quads, -1).transpose(1, 0, 2))
        self.put(matrix.scales, *(scales for _, scales in stacked))
