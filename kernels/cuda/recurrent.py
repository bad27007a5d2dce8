"""LSTM and GRU cells, and a bidirectional layer of either. Gates lie in torch's order.

A step has two halves, with a barrier between: a thread for each gate stores it, then one for each unit advances.
Either cell keeps four floats of `gates` a unit, its float state in `memories`, and its output as bytes in `state`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from .arithmetic import LEVELS, ONE, UNIT_SCALE, sigmoid, tanh
from .intrinsics import barrier, device, floats, ints, nearest, signed_bytes, strided, thread
from .layout import HELD_QUADS, Directions, Matrix, Pointer, byte_cells
from .matrices import product


class Cell(NamedTuple):
    store: Callable[..., None]
    advance: Callable[..., float]


@device
def _store_lstm(gates: Pointer, row: int, size: int, given: float, fed: float, bias: Pointer) -> None:
    gates[row] = given + fed


@device
def advance_lstm(gates: Pointer, memories: Pointer, state: Pointer, unit: int, size: int) -> float:
    enter, keep, candidate, show = gates[unit], gates[size + unit], gates[2 * size + unit], gates[3 * size + unit]
    memory = sigmoid(keep) * memories[unit] + sigmoid(enter) * tanh(candidate)
    output = sigmoid(show) * tanh(memory)
    memories[unit] = memory
    signed_bytes(state, 0)[unit] = nearest(output * LEVELS)
    return output


@device
def store_gru(gates: Pointer, row: int, size: int, given: float, fed: float, bias: Pointer) -> None:
    """`bias` is the recurrent one. The candidate's two parts stay apart, as the reset gate scales only one."""
    if row < 2 * size:
        gates[row] = given + fed + bias[row]
    else:
        gates[row], gates[size + row] = given, fed + bias[row]


@device
def advance_gru(gates: Pointer, memories: Pointer, state: Pointer, unit: int, size: int) -> float:
    candidate = tanh(gates[2 * size + unit] + sigmoid(gates[unit]) * gates[3 * size + unit])
    update = sigmoid(gates[size + unit])
    output = (ONE - update) * candidate + update * memories[unit]
    memories[unit] = output
    signed_bytes(state, 0)[unit] = nearest(output * LEVELS)
    return output


LSTM, GRU = Cell(_store_lstm, advance_lstm), Cell(store_gru, advance_gru)


def bidirectional(cell: Cell, forward: Matrix, backward: Matrix, at: Directions, threads: int) -> Callable[..., None]:
    """Both directions at once; a thread holds a gate's weights for each. The whole block calls it.

    `given` and `outputs` are (pointer, stride). Like `bias`, a word's row has the forward part, then the backward.
    """
    rows, size, state_cells = forward.rows, forward.columns, byte_cells(forward.columns)
    hold_ahead, ahead = product(forward, threads, HELD_QUADS // 2)
    hold_behind, behind = product(backward, threads, HELD_QUADS // 2)
    store, advance = cell

    @device
    def recur(weights: Pointer, shared: Pointer, outputs: Any, given: Any, bias: Pointer, words: int) -> None:
        held_ahead, held_behind = hold_ahead(weights, thread()), hold_behind(weights, thread())
        gates, states = floats(shared, at.gates), ints(shared, at.states)
        for step in range(words):
            mirrored = words - 1 - step
            for row in strided(thread(), rows, threads):
                first, second = given[0][step * given[1] + row], given[0][mirrored * given[1] + rows + row]
                store(gates, row, size, first, ahead(held_ahead, weights, row, states) * UNIT_SCALE, bias)
                fed = behind(held_behind, weights, row, ints(states, state_cells)) * UNIT_SCALE
                store(floats(gates, 4 * size), row, size, second, fed, floats(bias, rows))
            barrier()
            for unit in strided(thread(), 2 * size, threads):
                side = 1 if unit >= size else 0
                memories, state = floats(shared, at.memories + side * size), ints(states, side * state_cells)
                output = advance(floats(gates, side * 4 * size), memories, state, unit - side * size, size)
                outputs[0][(mirrored if side else step) * outputs[1] + unit] = output
            barrier()

    return recur
