"""A word's vector from its pieces."""

from collections.abc import Callable

import numpy as np

from .arithmetic import ONE, ZERO
from .intrinsics import device, floats, local_floats, signed_bytes, thread
from .layout import WARP, Pointer, whole


def embedder(table: int, scales: int, width: int, pieces: int) -> Callable[..., None]:
    """A warp writes the mean of a word's pieces, plus its features: the rows from `pieces` up."""
    rounds = whole(width, WARP)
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
            values, scale = signed_bytes(signed_bytes(weights, table), row * width), floats(weights, scales)[row]
            for index in range(rounds):
                value = np.float32(values[min(index * WARP + lane, width - 1)]) * scale
                averaged[index] += is_piece * value
                added[index] += (ONE - is_piece) * value
        for index in range(rounds):
            if index * WARP + lane < width:
                vector[index * WARP + lane] = averaged[index] / count + added[index]

    return embed
