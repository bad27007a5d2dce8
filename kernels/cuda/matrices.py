"""INT8 matrix products. A thread computes whole rows, and keeps its row's weights in registers while it needs them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .arithmetic import warp_quantise
from .intrinsics import barrier, device, dot_signed, dot_unsigned, floats, ints, loader, opaque, strided, thread
from .layout import HELD_QUADS, QUAD, WARP, Matrix, Pointer, Tile


class Product(NamedTuple):
    hold: Callable[[Pointer, int], Any]  # (weights, row)
    multiply: Callable[[Any, Pointer, int, Pointer], float]  # (what `hold` gave, weights, row, vector)


def product(matrix: Matrix, held_rows: int, held_quads: int, unsigned: bool = False) -> Product:
    """Registers hold the first `held_quads` of the first `held_rows` rows. The rest comes through the caches."""
    values, scales, rows, _, quads = matrix
    held_quads = min(held_quads, quads)
    load_held, load_one = loader(held_quads, rows * QUAD), loader(1, 0)
    dot = dot_unsigned if unsigned else dot_signed

    @device
    def hold(weights: Pointer, row: int) -> Any:
        row = min(row, rows - 1)
        return floats(weights, scales)[row], load_held(ints(weights, values + row * QUAD))

    @device
    def multiply(held: Any, weights: Pointer, row: int, vector: Pointer) -> float:
        total: Any
        if rows <= held_rows or row < held_rows:
            scale, total, done = held[0], dot(held[1], vector, 0), held_quads
        else:
            scale, total, done = floats(weights, scales)[row], np.int32(0), 0
        if done < quads:
            # Unrolled whole, this loop would start all its loads at once, and push the held weights out of registers.
            for quad in strided(opaque(done), quads, 1):
                streamed = load_one(ints(weights, values + (quad * rows + row) * QUAD))
                total = dot(streamed, ints(vector, quad * QUAD), total)
        return np.float32(total) * scale

    return Product(hold, multiply)


def share_registers(*matrices: Matrix) -> list[int]:
    """The quads to hold of each matrix that a loop uses. The first are served first."""
    spare, shares = HELD_QUADS - len(matrices), []
    for matrix in matrices:
        shares.append(1 + min(spare, matrix.quads - 1))
        spare -= shares[-1] - 1
    return shares


def linear(matrix: Matrix, tile: Tile, threads: int) -> Callable[..., None]:
    """`target = start + source @ matrix` for `count` float rows, each given as (pointer, stride).

    The whole block calls it. `target` may be `start`, and a `start` with a stride of 0 is a bias.
    """
    hold, multiply = product(matrix, matrix.rows, HELD_QUADS)
    rows, columns, cells = matrix.rows, matrix.columns, matrix.quads * QUAD

    @device
    def apply(weights: Pointer, shared: Pointer, target: Any, start: Any, source: Any, count: int) -> None:
        scales = floats(shared, tile.scales)
        for first in strided(0, count, tile.rows):
            taken = min(tile.rows, count - first)
            for index in strided(thread() // WARP, taken, threads // WARP):
                inputs = floats(source[0], (first + index) * source[1])
                scale = warp_quantise(ints(shared, tile.values + index * cells), inputs, columns)
                if thread() % WARP == 0:
                    scales[index] = scale
            barrier()
            for row in strided(thread(), rows, threads):
                held = hold(weights, row)
                for index in range(taken):
                    given = start[0][(first + index) * start[1] + row]
                    total = multiply(held, weights, row, ints(shared, tile.values + index * cells))
                    target[0][(first + index) * target[1] + row] = given + total * scales[index]
            barrier()

    return apply
