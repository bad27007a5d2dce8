"""Activations, and reductions over a warp. Constants are float32, or Numba would compute in float64."""

import math
from typing import Any

import numpy as np

from .intrinsics import barrier, device, exchange, ints, nearest, signed_bytes, strided, thread
from .layout import ABSENT, WARP, Pointer

ZERO, ONE, TWO, LEVELS, LOWEST = np.array([0, 1, 2, 127, ABSENT], np.float32)
UNIT_SCALE = ONE / LEVELS  # of activations within ±1


@device
def sigmoid(value: float) -> float:
    return ONE / (ONE + math.exp(-value))


@device
def tanh(value: float) -> float:
    return TWO * sigmoid(TWO * value) - ONE


@device
def warp_sum(value: float) -> float:
    for mask in (16, 8, 4, 2, 1):
        value += exchange(value, mask)
    return value


@device
def warp_max(value: float) -> float:
    for mask in (16, 8, 4, 2, 1):
        value = max(value, exchange(value, mask))
    return value


@device
def best_of(value: float, index: int, lanes: int) -> tuple[float, int]:
    """The largest value in each group of `lanes` lanes, with its index: the lowest, in a tie."""
    best: Any = np.int32(index)
    for mask in (16, 8, 4, 2, 1):
        if mask < lanes:
            rival, other = exchange(value, mask), exchange(best, mask)
            if rival > value or (rival == value and other < best):
                value, best = rival, other
    return value, best


@device
def warp_argmax(values: Pointer, count: int) -> tuple[float, int]:
    largest, index = LOWEST, 0
    for position in strided(thread() % WARP, count, WARP):
        if values[position] > largest:
            largest, index = values[position], position
    return best_of(largest, index, WARP)


@device
def warp_dot(left: Pointer, right: Pointer, count: int) -> float:
    total = ZERO
    for position in strided(thread() % WARP, count, WARP):
        total += left[position] * right[position]
    return warp_sum(total)


@device
def warp_quantise(target: Pointer, source: Pointer, count: int) -> float:
    """Write bytes whose largest is ±127, and return their scale."""
    peak = np.float32(1e-12)
    for position in strided(thread() % WARP, count, WARP):
        peak = max(peak, abs(source[position]))
    peak = warp_max(peak)
    for position in strided(thread() % WARP, count, WARP):
        signed_bytes(target, 0)[position] = nearest(source[position] * (LEVELS / peak))
    return peak * UNIT_SCALE


@device
def warp_logistic(target: Pointer, values: Pointer, weights: Pointer, count: int) -> None:
    """Write one probability. The bias follows the weights."""
    logit = warp_dot(values, weights, count) + weights[count]
    if thread() % WARP == 0:
        target[0] = sigmoid(logit)


@device
def warp_softmax(target: Pointer, logits: Pointer, count: int) -> None:
    peak, total = LOWEST, ZERO
    for position in strided(thread() % WARP, count, WARP):
        peak = max(peak, logits[position])
    peak = warp_max(peak)
    for position in strided(thread() % WARP, count, WARP):
        total += math.exp(logits[position] - peak)
    total = warp_sum(total)
    for position in strided(thread() % WARP, count, WARP):
        target[position] = math.exp(logits[position] - peak) / total


@device
def clear(shared: Pointer, cells: int, threads: int) -> None:
    """Zeros are every first state, and every vector's padding."""
    for cell in strided(thread(), cells, threads):
        ints(shared, 0)[cell] = 0
    barrier()
