"""Float operations that every family's kernel uses. Counts are whole vectors."""

from typing import Any

import numpy as np

from .layout import LANES, Bytes, Floats, Ints, QuantisedRows, Rows
from .simd import (
    ROUNDER,
    TARGET,
    Vector,
    at,
    fill,
    inline,
    lane_maximum,
    lane_sum,
    lanes_reaching,
    load,
    lowest_bit,
    maximum,
    minimum,
    power_of_two,
    store,
    store_low_bytes,
)

ZERO = TARGET.zero
UNIT_SCALE: Any = np.float32(1 / 127)  # of activations within ±1


@inline
def row(rows: Rows | QuantisedRows, index: int) -> Any:
    return at(rows.values, index * rows.stride)


@inline
def whole_vectors(count: int) -> int:
    return (count + LANES - 1) & -LANES


@inline
def exp(x: Vector) -> Vector:
    """For x ≤ 0. Relative error under 1e-5; never so small that it turns denormal."""
    power = maximum(x, -60.0) * 1.442695041
    rounded = power + ROUNDER
    rest = power - (rounded - ROUNDER)
    series = 1.0 + rest * (0.693124 + rest * (0.240241 + rest * (0.055906 + rest * 0.009583)))
    return series * power_of_two(rounded)


@inline
def tanh(x: Vector) -> Vector:
    """Lambert's continued fraction, cut where it meets ±1. Error under 1e-4."""
    x = minimum(maximum(x, -4.97), 4.97)
    square = x * x
    above = 135135.0 + square * (17325.0 + square * (378.0 + square))
    return x * above / (135135.0 + square * (62370.0 + square * (3150.0 + square * 28.0)))


@inline
def sigmoid(x: Vector) -> Vector:
    return 0.5 + 0.5 * tanh(0.5 * x)


@inline
def set_all(out: Floats, value: float, count: int) -> None:
    for j in range(0, count, LANES):
        store(out, j, fill(value))


@inline
def add_scaled(out: Floats, values: Floats | Bytes, factor: float, count: int) -> None:
    for j in range(0, count, LANES):
        store(out, j, load(out, j) + load(values, j) * factor)


@inline
def dot(left: Floats, right: Floats, count: int) -> float:
    total = fill(0.0)
    for j in range(0, count, LANES):
        total += load(left, j) * load(right, j)
    return lane_sum(total)


@inline
def largest(values: Floats, count: int) -> float:
    top = load(values, 0)
    for j in range(LANES, count, LANES):
        top = maximum(top, load(values, j))
    return lane_maximum(top)


@inline
def argmax(values: Floats, count: int) -> int:
    top = largest(values, count)
    for j in range(0, count, LANES):
        reached = lanes_reaching(load(values, j), top)
        if reached:
            return j + lowest_bit(reached)
    return 0


@inline
def softmax(out: Floats, logits: Floats, count: int) -> None:
    top, total = largest(logits, count), fill(0.0)
    for j in range(0, count, LANES):
        mass = exp(load(logits, j) - top)
        store(out, j, mass)
        total += mass
    share = np.float32(1) / lane_sum(total)
    for j in range(0, count, LANES):
        store(out, j, load(out, j) * share)


@inline
def store_activations(out: Bytes, offset: int, steps: Vector) -> None:
    """Round `steps`, within ±127, to the bytes that the target's dot product takes."""
    store_low_bytes(out, offset, steps + (ROUNDER + ZERO))


@inline
def quantise(out: QuantisedRows, index: int, values: Floats, count: int) -> None:
    """Write one row, scaled so that its largest value is ±127."""
    peaks = fill(1e-12)
    for j in range(0, count, LANES):
        peaks = maximum(peaks, maximum(load(values, j), 0.0 - load(values, j)))
    peak = lane_maximum(peaks)
    out.scales[index] = peak * UNIT_SCALE
    factor, target = np.float32(127) / peak, row(out, index)
    for j in range(0, count, LANES):
        store_activations(target, j, load(values, j) * factor)


@inline
def embed_word(out: Floats, table: QuantisedRows, pieces: int, sentence: Ints, first: int) -> int:
    """The word that starts at `sentence[first]`: the mean of its pieces, plus its features (the ids from `pieces` up).

    Returns where the next word starts.
    """
    after, count = first + 1, 1
    while sentence[after - 1] < 0:
        count += ~sentence[after - 1] < pieces
        after += 1
    set_all(out, 0.0, table.stride)
    for position in range(first, after):
        piece = max(sentence[position], ~sentence[position])
        add_scaled(
            out, row(table, piece), table.scales[piece] / np.float32(count if piece < pieces else 1), table.stride
        )
    return after
