"""Memory that Python lays out and the kernels read.

A record is a row of 8-byte fields: sizes, addresses of arrays, and other records in place.
Arrays are aligned to 64 bytes, and every float row is padded to whole vectors.
"""

from typing import Annotated, Any, NamedTuple

LANES = 16  # floats in a vector
PANEL = 64  # outputs that are stored together
GROUP = 4  # inputs in one dot product
ABSENT = -1e30  # the logit of a padding label

# NumPy arrays in Python, pointers in a kernel.
Floats = Annotated[Any, "float32"]
Ints = Annotated[Any, "int32"]
Bytes = Annotated[Any, "int8"]


class Rows(NamedTuple):
    """With a stride of 0, one row stands for all."""

    values: Floats
    stride: int


class QuantisedRows(NamedTuple):
    values: Bytes
    stride: int
    scales: Floats


class Matrix(NamedTuple):
    tiles: Bytes  # (outputs / PANEL, inputs / GROUP, PANEL, GROUP)
    scales: Floats
    offsets: Ints  # cancel the activations' zero point
    inputs: int
    outputs: int
