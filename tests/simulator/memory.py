"""Memory that fails on a race, a read of what was never written, or an access out of bounds or out of line."""

import threading

import numpy as np

SEVERAL = -1


class KernelError(Exception):
    pass


class Memory:
    def __init__(self, cells, initialised=False, constant=False):
        self.bytes, self._constant = cells.view(np.uint8), constant
        self._written = bytearray([initialised]) * len(self.bytes)
        self.begin_launch()

    def begin_launch(self):
        # Address -> (block, barriers passed, thread). Bytes of one cell are apart, as on a GPU.
        self._writers, self._readers = {}, {}

    def fill(self, values):
        """From outside a kernel."""
        self.bytes[: values.nbytes] = values.ravel().view(np.uint8)
        self._written[: values.nbytes] = bytes([True]) * values.nbytes

    def touch(self, address, size, writing):
        if address < 0 or address + size > len(self.bytes):
            raise KernelError(f"byte {address} is out of bounds")
        if address % min(size, 16):
            raise KernelError(f"byte {address} is not aligned")
        if self._constant:
            if writing:
                raise KernelError("a write to the weights")
            return
        me = threading.current_thread().moment
        if not writing and 0 in self._written[address : address + size]:
            raise KernelError(f"byte {address} is read before it is written")
        for byte in range(address, address + size):
            writer, reader = self._writers.get(byte), self._readers.get(byte)
            if (writer and _races(writer, me)) or (writing and reader and _races(reader, me)):
                raise KernelError(f"a race on byte {byte}")
            if writing:
                self._writers[byte], self._written[byte] = me, True
            else:
                self._readers[byte] = (*me[:2], SEVERAL) if reader and _races(reader, me) else me


def _races(earlier, now):
    """Blocks are never ordered, and a block's threads only by a barrier."""
    return earlier[0] != now[0] or (earlier[1] == now[1] and earlier[2] != now[2])


class Pointer:
    def __init__(self, memory, address=0, element=np.int32):
        self.memory, self.address, self._element = memory, address, element
        self._size = element().itemsize

    def view(self, offset, element):
        return Pointer(self.memory, self.address + int(offset) * self._size, element)

    def _at(self, index, size, writing):
        address = self.address + int(index) * self._size
        self.memory.touch(address, size, writing)
        return self.memory.bytes[address : address + size]

    def read(self, index, size):
        return self._at(index, size, False)

    def __getitem__(self, index):
        return self._at(index, self._size, False).view(self._element)[0]

    def __setitem__(self, index, value):
        # A Python int that does not fit the element raises, where NumPy's would wrap.
        self._at(index, self._size, True).view(self._element)[0] = value
