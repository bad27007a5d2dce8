"""Memory that Python lays out and the kernels read.

Every buffer is a row of 4-byte cells. A plan gives each array its offset, and a kernel is compiled for one plan,
so sizes and offsets are constants in it.
"""

from typing import Any, NamedTuple, Protocol

Pointer = Any  # an address on a GPU; in a kernel, a typed pointer

WARP = 32
QUAD = 4  # cells in one 16-byte load
MOST_THREADS = 512  # which leaves each thread 128 registers
HELD_QUADS = 20  # of weights, in each thread's registers
SHARED_CELLS = 48 * 1024 // 4  # what a block may have without asking for more
SPAN_CELLS = 2  # a sentence's first row, where a batch's words are numbered through, and how many it has
ABSENT = -1e30  # the score of padding


class Plan(Protocol):
    """What a kernel is compiled for. The module named `kernel` has a function `build(plan)` that returns it."""

    def __hash__(self) -> int: ...

    @property
    def kernel(self) -> str: ...

    @property
    def threads(self) -> int: ...

    @property
    def shared_cells(self) -> int: ...


def whole(count: int, group: int) -> int:
    """How many groups hold `count` items."""
    return -(-count // group)


def byte_cells(count: int) -> int:
    """The cells of a vector of bytes, padded to whole quads."""
    return QUAD * whole(count, 4 * QUAD)


def threads_for(*rows: int) -> int:
    """A thread for each row, up to a limit. The decoders need two warps."""
    return min(MOST_THREADS, WARP * max(2, whole(max(rows), WARP)))


class Matrix(NamedTuple):
    """INT8, stored as (quads, rows, 16 bytes), so that the threads of a warp read their rows side by side."""

    values: int
    scales: int
    rows: int
    columns: int
    quads: int


class Table(NamedTuple):
    """INT8 vectors, row after row."""

    values: int
    scales: int
    rows: int
    width: int


class Directions(NamedTuple):
    """Shared memory for a bidirectional layer. Each has the forward part, then the backward."""

    gates: int
    memories: int
    states: int


class Tile(NamedTuple):
    """Shared memory for the quantised inputs of a matrix product."""

    values: int
    scales: int
    rows: int


class Arena:
    """Hands out offsets in one buffer, each aligned for 16-byte loads."""

    def __init__(self) -> None:
        self.cells = 0

    def take(self, cells: int) -> int:
        offset = self.cells
        self.cells += QUAD * whole(cells, QUAD)
        return offset

    def matrix(self, rows: int, columns: int) -> Matrix:
        cells = byte_cells(columns)
        return Matrix(self.take(rows * cells), self.take(rows), rows, columns, cells // QUAD)

    def table(self, rows: int, width: int) -> Table:
        return Table(self.take(byte_cells(rows * width)), self.take(rows), rows, width)

    def directions(self, size: int) -> Directions:
        return Directions(self.take(8 * size), self.take(2 * size), self.take(2 * byte_cells(size)))

    def tile(self, *matrices: Matrix) -> Tile:
        """Serves each of the `matrices` in turn, within a third of a block's shared memory."""
        cells = QUAD * max(matrix.quads for matrix in matrices)
        rows = max(1, min(MOST_THREADS // WARP, SHARED_CELLS // 3 // cells))
        return Tile(self.take(rows * cells), self.take(rows), rows)
