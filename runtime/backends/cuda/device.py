"""What the networks need from a GPU. The tests give them Numba's simulator in its place."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...errors import BackendError
from ...kernels.cuda.layout import Plan, Pointer

Cells = NDArray[np.int32]
Item = TypeVar("Item")


class Device(Protocol):
    """One stream, and the memory and kernels used on it. Every call is made inside `with device:`."""

    def __enter__(self) -> None:
        """Wait for any other thread to leave."""

    def __exit__(self, *failure: Any) -> None: ...

    def load(self, *plans: Plan) -> None: ...

    def upload(self, cells: Cells) -> Pointer: ...

    def allocate(self, cells: int) -> Pointer: ...

    def map(self, cells: int) -> tuple[Pointer, Cells]:
        """Host memory that kernels read and write in place."""

    def free(self, pointer: Pointer) -> None: ...

    def launch(self, plan: Plan, blocks: int, *pointers: Pointer) -> None: ...

    def wait(self) -> None: ...


def open_gpu() -> Any:
    try:
        from .driver import Gpu
    except ImportError as error:
        raise BackendError(
            f"Backends 'cuda' and 'tensorrt' need an NVIDIA GPU, its driver and PyCUDA: {error}. Install the driver "
            'and the CUDA toolkit (JetPack has both), then run `pip install -e ".[gpu]" pycuda` in the edge-slu '
            "checkout. docs/gpu.md says how to add TensorRT."
        ) from error
    return Gpu()


class Buffer:
    """Memory that is allocated again only when a call needs more than any before it."""

    def __init__(self, device: Device, mapped: bool = False) -> None:
        self._device, self._mapped, self.size = device, mapped, 0
        self.pointer: Pointer = None
        self.cells: Cells = np.zeros(0, np.int32)

    def reserve(self, cells: int) -> None:
        if cells <= self.size:
            return
        self.free()
        size = power_of_two(cells)
        if self._mapped:
            self.pointer, self.cells = self._device.map(size)
        else:
            self.pointer = self._device.allocate(size)
        self.size = size

    def free(self) -> None:
        if self.size:
            self.size, self.cells = 0, np.zeros(0, np.int32)
            self._device.free(self.pointer)

    def write(self, content: bytes) -> None:
        self.reserve(len(content) // 4)
        self.cells[: len(content) // 4] = np.frombuffer(content, np.int32)

    def read(self, cells: int) -> "tuple[array[int], array[float]]":
        """A copy as integers and one as floats. Slicing a Python array is the quickest way to cut it up."""
        content = self.cells[:cells].tobytes()
        return array("i", content), array("f", content)


def power_of_two(count: int) -> int:
    """The first that is at least `count`."""
    return 1 << (count - 1).bit_length()


def launches(items: Sequence[Item], size: Callable[[Item], int], limit: int) -> Iterator[Sequence[Item]]:
    """Cut a batch into runs whose sizes sum to `limit` at most. A larger item runs alone."""
    start = total = 0
    for index, item in enumerate(items):
        total += size(item)
        if total > limit and index > start:
            yield items[start:index]
            start, total = index, size(item)
    if items:
        yield items[start:]
