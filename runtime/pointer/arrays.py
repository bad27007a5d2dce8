"""A turn as NumPy arrays, for networks that are graphs (ONNX, torch)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .network import END, Heard


def word_table(turn: Heard) -> NDArray[np.int32]:
    """A row for each hypothesis: END, its words, and END up to the table's width."""
    stream = np.frombuffer(turn.words, np.int32)[:-1]
    if len(turn.weights) == 4:
        return stream.reshape(1, -1)
    lengths = np.diff(np.flatnonzero(stream == END))
    table = np.full((len(lengths), lengths.max() + 1), END, np.int32)
    table[np.arange(table.shape[1]) < lengths[:, None]] = stream[:-1]
    return table


def weights(turn: Heard) -> NDArray[np.float32]:
    return np.frombuffer(turn.weights, np.float32)


def context(turn: Heard) -> NDArray[np.int32]:
    return np.frombuffer(turn.context, np.int32)[:-1]


def graph_inputs(turn: Heard) -> dict[str, NDArray[Any]]:
    return {"words": word_table(turn), "weights": weights(turn), "context": context(turn)}
