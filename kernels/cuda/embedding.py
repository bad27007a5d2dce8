"""Words' vectors."""

from collections.abc import Callable

import numpy as np

from .arithmetic import ONE, ZERO
from .intrinsics import barrier, device, floats, local_floats, signed_bytes, strided, thread
from .layout import WARP, Pointer, Table, whole


def looker(table: Table, threads: int) -> Callable[..., None]:
    """The whole block writes a vector for each id. One past the table is the unknown word, row 0."""
    values, scales, rows, width = table

    @device
    def look_up(weights: Pointer, vectors: Pointer, ids: Pointer, count: int) -> None:
        for word in strided(thread() // WARP, count, threads // WARP):
            row = ids[word] if ids[word] < rows else 0
            for column in strided(thread() % WARP, width, WARP):
                stored = signed_bytes(weights, values)[row * width + column]
                vectors[word * width + column] = np.float32(stored) * floats(weights, scales)[row]
        barrier()

    return look_up


def embedder(table: Table, pieces: int) -> Callable[..., None]:
    """A warp writes the mean of a word's pieces, plus its features: the rows from `pieces` up."""
    width, rounds = table.width, whole(table.width, WARP)
    own_floats = local_floats(rounds)

    @device
    def embed(weights: Pointer, vector: Pointer, ids: Pointer, start: int, end: int) -> None:
        # Two sums, so that each id is read once: they lie in the host's memory.
        lane, averaged, added, count = thread() % WARP, own_floats(), own_floats(), ZERO
        for index in range(rounds):
            averaged[index] = added[index] = ZERO
        for position in range(start, end):
            stored = ids[position]
            row = max(stored, ~stored)
            is_piece = ONE if row < pieces else ZERO
            count += is_piece
            values = signed_bytes(signed_bytes(weights, table.values), row * width)
            scale = floats(weights, table.scales)[row]
            for index in range(rounds):
                value = np.float32(values[min(index * WARP + lane, width - 1)]) * scale
                averaged[index] += is_piece * value
                added[index] += (ONE - is_piece) * value
        for index in range(rounds):
            if index * WARP + lane < width:
                vector[index * WARP + lane] = averaged[index] / count + added[index]

    return embed
