"""INT8 matrix products: `out = start + inputs @ matrix`, in floats. `out` may be `start`."""

from typing import Any

from .layout import GROUP, LANES, PANEL, Bytes, Floats, Matrix, QuantisedRows, Rows
from .simd import TARGET, accumulate, at, inline, kernel, load, store, to_floats, totals_loader
from .vectors import row

ROWS = 4
COLUMNS = TARGET.blocks * LANES

_panel_totals = totals_loader(PANEL // LANES)
_column_totals = totals_loader(TARGET.blocks)


@inline
def _finish(out: Floats, start: Floats, totals: Any, scale: float, matrix: Matrix, column: int) -> None:
    for total in totals:
        store(out, column, load(start, column) + to_floats(total) * (load(matrix.scales, column) * scale))
        column += LANES


@inline
def _multiply_panel(out: Floats, start: Floats, inputs: Bytes, scale: float, matrix: Matrix, panel: int) -> None:
    totals, tiles = _panel_totals(at(matrix.offsets, panel)), at(matrix.tiles, panel * matrix.inputs)
    for i in range(0, matrix.inputs, GROUP):
        totals = accumulate(totals, at(inputs, i), at(tiles, i * PANEL))
    _finish(out, start, totals, scale, matrix, panel)


@inline
def _multiply_pair(out: Floats, start: Floats, inputs: Bytes, scale: float, matrix: Matrix, panel: int) -> None:
    """Where a panel is only four registers, its sums wait for each other, and two panels take little longer."""
    tiles, next_tiles = at(matrix.tiles, panel * matrix.inputs), at(matrix.tiles, (panel + PANEL) * matrix.inputs)
    totals, next_totals = _panel_totals(at(matrix.offsets, panel)), _panel_totals(at(matrix.offsets, panel + PANEL))
    for i in range(0, matrix.inputs, GROUP):
        totals = accumulate(totals, at(inputs, i), at(tiles, i * PANEL))
        next_totals = accumulate(next_totals, at(inputs, i), at(next_tiles, i * PANEL))
    _finish(out, start, totals, scale, matrix, panel)
    _finish(out, start, next_totals, scale, matrix, panel + PANEL)


@kernel
def multiply(out: Floats, start: Floats, inputs: Bytes, scale: float, matrix: Matrix, backwards: int) -> None:
    """One row. A recurrent caller flips `backwards` (0 or 1) each step, to begin on the panels still in L1."""
    paired = matrix.outputs & -2 * PANEL if COLUMNS == PANEL else 0
    for done in range(0, paired, 2 * PANEL):
        _multiply_pair(out, start, inputs, scale, matrix, matrix.outputs - 2 * PANEL - done if backwards else done)
    for done in range(paired, matrix.outputs, PANEL):
        _multiply_panel(out, start, inputs, scale, matrix, matrix.outputs - PANEL - done if backwards else done)


@inline
def _multiply_block(out: Rows, start: Rows, inputs: QuantisedRows, first: int, matrix: Matrix, column: int) -> None:
    """Four rows at once, so that each weight is loaded once for all of them."""
    tiles = at(matrix.tiles, (column & -PANEL) * matrix.inputs + (column & (PANEL - 1)) * GROUP)
    x0, x1, x2, x3 = row(inputs, first), row(inputs, first + 1), row(inputs, first + 2), row(inputs, first + 3)
    t0 = t1 = t2 = t3 = _column_totals(at(matrix.offsets, column))
    for i in range(0, matrix.inputs, GROUP):
        tile = at(tiles, i * PANEL)
        t0, t1 = accumulate(t0, at(x0, i), tile), accumulate(t1, at(x1, i), tile)
        t2, t3 = accumulate(t2, at(x2, i), tile), accumulate(t3, at(x3, i), tile)
    _finish(row(out, first), row(start, first), t0, inputs.scales[first], matrix, column)
    _finish(row(out, first + 1), row(start, first + 1), t1, inputs.scales[first + 1], matrix, column)
    _finish(row(out, first + 2), row(start, first + 2), t2, inputs.scales[first + 2], matrix, column)
    _finish(row(out, first + 3), row(start, first + 3), t3, inputs.scales[first + 3], matrix, column)


@kernel
def multiply_rows(out: Rows, start: Rows, inputs: QuantisedRows, count: int, matrix: Matrix) -> None:
    """Panel by panel, so that a panel's weights stay in L1 while all rows pass."""
    blocked = count & -ROWS
    for panel in range(0, matrix.outputs, PANEL):
        for first in range(0, blocked, ROWS):
            for column in range(0, PANEL, COLUMNS):
                _multiply_block(out, start, inputs, first, matrix, panel + column)
        for index in range(blocked, count):
            _multiply_panel(row(out, index), row(start, index), row(inputs, index), inputs.scales[index], matrix, panel)
