"""Arrays and records in the form that `kernels/cpu/layout.py` describes."""

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...kernels.cpu.layout import GROUP, LANES, PANEL, Matrix, QuantisedRows, Rows
from ...weights import Floats, Quantised

ALIGNMENT = 64
USUAL_WORDS = 64


def padded(count: int, multiple: int = LANES) -> int:
    return -(-count // multiple) * multiple


def zeros(*shape: int, dtype: DTypeLike = np.float32) -> NDArray[Any]:
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + ALIGNMENT, np.uint8)
    return raw[-raw.ctypes.data % ALIGNMENT :][:size].view(dtype).reshape(shape)


def aligned(values: NDArray[Any], multiple: int = LANES, padding: float = 0) -> NDArray[Any]:
    """A copy, with its last axis padded."""
    copy = zeros(*values.shape[:-1], padded(values.shape[-1], multiple), dtype=values.dtype)
    copy[..., : values.shape[-1]] = values
    copy[..., values.shape[-1] :] = padding
    return copy


def pad_parts(values: NDArray[Any], parts: int, axis: int = 0, multiple: int = LANES) -> NDArray[Any]:
    """Pad each of the equal `parts` of an axis, such as an LSTM's four gates."""
    if values.shape[axis] // parts % multiple == 0:
        return values
    moved = np.moveaxis(values, axis, -1)
    grouped = aligned(moved.reshape(*moved.shape[:-1], parts, -1), multiple)
    return np.moveaxis(grouped.reshape(*moved.shape[:-1], -1), -1, axis)


def rows(values: Floats, multiple: int = LANES) -> Rows:
    """From a table, or from one row that stands for all."""
    copy = aligned(values, multiple)
    return Rows(copy, copy.shape[1] if copy.ndim == 2 else 0)


def blank_rows(count: int, width: int) -> Rows:
    return Rows(zeros(count, width), width)


def blank_quantised_rows(count: int, width: int) -> QuantisedRows:
    """Scaled for activations within ±1, until a kernel writes another scale."""
    return QuantisedRows(zeros(count, width, dtype=np.int8), width, aligned(np.full(count, 1 / 127, np.float32)))


def table(values: NDArray[np.int8], scales: Floats) -> QuantisedRows:
    """Word vectors, with rows of whole panels. A large table is not copied unless it needs padding."""
    values = np.ascontiguousarray(pad_parts(values, 1, 1, PANEL))
    return QuantisedRows(values, values.shape[1], scales)


def pad_outputs(weights: Quantised, parts: int, multiple: int = LANES) -> Quantised:
    return pad_parts(weights[0], parts, 0, multiple), pad_parts(weights[1], parts, 0, multiple)


def pad_directions(weights: Quantised) -> Quantised:
    """Its inputs are an encoder's two directions, each of which the kernel pads."""
    return pad_parts(weights[0], 2, 1), weights[1]


def matrix(zero: int, *stacked: Quantised) -> Matrix:
    """From (outputs, inputs), one above another. `zero` is the target's byte for an activation of 0."""
    values, scales = map(np.concatenate, zip(*stacked, strict=True))
    values = pad_parts(pad_parts(values, 1, 0, PANEL), 1, 1, GROUP)
    outputs, inputs = values.shape
    groups = np.ascontiguousarray(values).view(np.int32)
    tiles = aligned(groups.reshape(-1, PANEL, inputs // GROUP).transpose(0, 2, 1)).view(np.int8)
    return Matrix(tiles, aligned(scales, PANEL), aligned(values.sum(1, dtype=np.int32) * -zero), inputs, outputs)


class Record:
    """A layout record in native form. It keeps its arrays alive."""

    def __init__(self, fields: tuple[Any, ...]) -> None:
        self._fields = fields
        self._native = np.fromiter(flatten(fields), np.uint64)
        self.address = ctypes.c_void_p(self._native.ctypes.data)


def flatten(fields: tuple[Any, ...]) -> Iterator[int]:
    for field in fields:
        if isinstance(field, tuple):
            yield from flatten(field)
        else:
            yield field.ctypes.data if isinstance(field, np.ndarray) else field
