"""Every call to PyCUDA. `Gpu` implements `device.Device`."""

import threading
import weakref
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any

import numpy as np
from pycuda import driver

from ...errors import BackendError
from ...kernels.cuda.layout import Plan
from .device import Cells
from .ptx import ptx_for

_NON_BLOCKING = 1  # CU_STREAM_NON_BLOCKING: no waiting on the default stream, which torch uses


@cache
def _primary_context() -> Any:
    """Shared with torch and TensorRT. It is never released: that would cost the next engine a fresh start."""
    driver.init()
    return driver.Device(0).retain_primary_context()


class _Holdings:
    """PyCUDA frees an object only while its context is current, so no one else may keep one."""

    def __init__(self, context: Any) -> None:
        self.context, self.lock, self.closed = context, threading.Lock(), False
        self.stream: Any = None
        self.functions: dict[str, Any] = {}
        self.memory: dict[int, Any] = {}
        self.cleanup = ExitStack()

    def close(self) -> None:
        with self.lock:
            self.closed = True
            self.context.push()
            try:
                self.cleanup.close()
                for allocation in self.memory.values():
                    allocation.free()
                self.functions.clear()
                self.stream = None
            finally:
                self.context.pop()


class Gpu:
    """A stream on the first GPU in `CUDA_VISIBLE_DEVICES`. All that it holds is freed when it is collected."""

    Error = driver.Error

    def __init__(self) -> None:
        try:
            self._held = _Holdings(_primary_context())
            self.name: str = driver.Device(0).name()
            self.capability: tuple[int, int] = driver.Device(0).compute_capability()
        except driver.Error as error:
            raise BackendError(
                f"CUDA found no usable GPU: {error}. Check NVIDIA's driver and CUDA_VISIBLE_DEVICES. "
                "A forked process can't use its parent's CUDA: start it with `spawn`."
            ) from error
        weakref.finalize(self, self._held.close)
        self.cleanup = self._held.cleanup  # runs first when the GPU is collected
        with self:
            self._held.stream = driver.Stream(_NON_BLOCKING)
            self.stream: int = self._held.stream.handle

    def __enter__(self) -> None:
        self._held.lock.acquire()
        try:
            if self._held.closed:
                raise BackendError("The GPU was released, as Python is exiting. Stop parsing before it does.")
            self._held.context.push()
        except BaseException:
            self._held.lock.release()
            raise

    def __exit__(self, *failure: Any) -> None:
        error = failure[1]
        try:
            if error and self._held.stream:
                with suppress(driver.Error):
                    self.wait()  # or the next call would write to buffers that a kernel is still reading
            self._held.context.pop()
        finally:
            self._held.lock.release()
        if isinstance(error, driver.Error):
            raise BackendError(
                f"The {self.name} failed: {error}. Check its free memory, and that its driver is for CUDA 12.6 or "
                "later; or use backend 'cpu'."
            ) from error

    def load(self, *plans: Plan) -> None:
        for plan, ptx in zip(plans, ptx_for(plans, self.capability), strict=True):
            self._held.functions[plan.kernel] = driver.module_from_buffer(ptx.content).get_function(plan.kernel)

    def upload(self, cells: Cells) -> int:
        pointer = self.allocate(len(cells))
        driver.memcpy_htod_async(pointer, cells, self._held.stream)
        self.wait()
        return pointer

    def allocate(self, cells: int) -> int:
        allocation = driver.mem_alloc(4 * cells)
        self._held.memory[int(allocation)] = allocation
        return int(allocation)

    def map(self, cells: int) -> tuple[int, Cells]:
        host = driver.pagelocked_zeros(cells, np.int32, mem_flags=driver.host_alloc_flags.DEVICEMAP)
        pointer = host.base.get_device_pointer()
        self._held.memory[pointer] = host.base
        return pointer, host

    def free(self, pointer: int) -> None:
        self._held.memory.pop(pointer).free()

    def launch(self, plan: Plan, blocks: int, *pointers: int) -> None:
        function = self._held.functions[plan.kernel]
        if "arg_format" not in vars(function):
            function.prepare("P" * len(pointers))
        function.prepared_async_call((blocks, 1), (plan.threads, 1, 1), self._held.stream, *pointers)

    def wait(self) -> None:
        self._held.stream.synchronize()
