"""`kernels/cuda/intrinsics.py` for the simulator, which has threads and barriers but no warps or pointers."""

import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue

import numpy as np

from runtime.kernels.cuda.layout import QUAD, WARP

from .memory import KernelError, Memory, Pointer

_launch = {}  # what the threads of a block or a warp have in common
_lock = threading.Lock()


def _mailboxes():
    return [{mask: SimpleQueue() for mask in (1, 2, 4, 8, 16)} for _ in range(WARP)]


def _is_alive(worker):
    """The simulator's manager polls this in a busy loop, which would keep the interpreter from the threads."""
    if not worker.syncthreads_blocked:
        time.sleep(1e-4)
    return threading.Thread.is_alive(worker)


def begin_launch(threads):
    assert threads % WARP == 0
    _launch.clear()


def _common(name, make):
    with _lock:
        if (block(), name) not in _launch:
            _launch[block(), name] = make()
        return _launch[block(), name]


@contextmanager
def running():
    me = threading.current_thread()
    me.moment, me.warp = (block(), 0, thread()), _common(("warp", thread() // WARP), _mailboxes)
    me.is_alive = partial(_is_alive, me)
    yield
    _meet("the end")


def _meet(place):
    if _common(("barrier", threading.current_thread().moment[1]), lambda: place) != place:
        raise KernelError("threads of one block wait at different barriers")


def _call_stack():
    frame, lines = sys._getframe(2), []
    while frame:
        lines.append((frame.f_code.co_name, frame.f_lineno))
        frame = frame.f_back
    return lines


def device(function):
    return function


def thread():
    return threading.current_thread().threadIdx.x


def block():
    return threading.current_thread().blockIdx.x


def barrier():
    me = threading.current_thread()
    _meet(_call_stack())
    me.syncthreads()
    me.moment = (block(), me.moment[1] + 1, thread())


def exchange(value, mask):
    warp, lane = threading.current_thread().warp, thread() % WARP
    warp[lane ^ mask][mask].put(value)
    return warp[lane][mask].get(timeout=60)  # fails if the other lane never comes


def nearest(value):
    return round(float(value))


strided, opaque = range, int
floats, ints, signed_bytes, unsigned_bytes = (
    partial(Pointer.view, element=element) for element in (np.float32, np.int32, np.int8, np.uint8)
)


def shared_memory(cells):
    return lambda: _common("shared", lambda: Pointer(Memory(np.zeros(cells, np.int32))))


def local_floats(count):
    return lambda: floats(Pointer(Memory(np.zeros(count, np.int32))), 0)


def loader(quads, stride):
    def load(pointer):
        return np.concatenate([pointer.read(quad * stride, 4 * QUAD) for quad in range(quads)]).view(np.int8)

    return load


def _dot(weights, vector, total, element):
    return total + int(weights.astype(np.int32) @ vector.read(0, len(weights)).view(element))


dot_signed, dot_unsigned = partial(_dot, element=np.int8), partial(_dot, element=np.uint8)
