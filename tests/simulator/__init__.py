"""Runs the CUDA kernels' Python source in Numba's simulator, on memory that reports what a GPU would get wrong."""

import sys
from importlib import import_module

import numpy as np
from numba.cuda.simulator.kernel import FakeCUDAKernel

from . import intrinsics
from .memory import Memory, Pointer

sys.modules["runtime.kernels.cuda.intrinsics"] = intrinsics


def launch(kernel, blocks, threads, *pointers):
    intrinsics.begin_launch(threads)
    for pointer in pointers:
        pointer.memory.begin_launch()

    def run():
        with intrinsics.running():
            kernel(*pointers)

    FakeCUDAKernel(run, device=False)[blocks, threads]()


class Simulator:
    """A `runtime.backends.cuda.device.Device`. It counts launches and waits."""

    def __init__(self):
        self._kernels, self._entered = {}, False
        self.launched, self.waits, self.held = [], 0, set()

    def __enter__(self):
        assert not self._entered, "a GPU's lock is not re-entrant"
        self._entered = True

    def __exit__(self, *failure):
        self._entered = False

    def load(self, *plans):
        for plan in plans:
            self._kernels[plan.kernel] = import_module(f"runtime.kernels.cuda.{plan.kernel}").build(plan)

    def upload(self, cells):
        return self._hold(Memory(cells.copy(), initialised=True, constant=True))

    def allocate(self, cells):
        return self._hold(Memory(np.zeros(cells, np.int32)))

    def map(self, cells):
        host = np.zeros(cells, np.int32)
        return self._hold(Memory(host, initialised=True)), host

    def free(self, pointer):
        self.held.remove(pointer.memory)

    def launch(self, plan, blocks, *pointers):
        assert self._entered
        assert all(pointer.memory in self.held for pointer in pointers), "a freed buffer"
        self.launched.append((plan.kernel, blocks))
        launch(self._kernels[plan.kernel], blocks, plan.threads, *pointers)

    def wait(self):
        self.waits += 1

    def _hold(self, memory):
        assert self._entered
        self.held.add(memory)
        return Pointer(memory)
