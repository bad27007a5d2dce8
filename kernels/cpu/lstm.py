"""An LSTM's step, after its matrix products."""

from .layout import LANES, Bytes, Floats
from .simd import kernel, load, store
from .vectors import sigmoid, store_activations, tanh


@kernel
def lstm_cell(gates: Floats, cell: Floats, hidden: Floats, state: Bytes, size: int) -> None:
    for j in range(0, size, LANES):
        kept = sigmoid(load(gates, size + j)) * load(cell, j)
        store(cell, j, kept + sigmoid(load(gates, j)) * tanh(load(gates, 2 * size + j)))
    for j in range(0, size, LANES):
        output = sigmoid(load(gates, 3 * size + j)) * tanh(load(cell, j))
        store(hidden, j, output)
        store_activations(state, j, output * 127.0)
