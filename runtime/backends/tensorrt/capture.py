"""CUDA graphs, through NVIDIA's own bindings: PyCUDA has none."""

from collections.abc import Callable
from typing import Any

from cuda.bindings import driver

from ...errors import BackendError
from ..cuda.cache import log


def captured(gpu: Any, enqueue: Callable[[], None]) -> Callable[[], None]:
    """One launch that does what `enqueue` does on the stream of `gpu`. `enqueue` must have run before.

    TensorRT can't be captured where it runs a loop from the host. `enqueue` itself is returned then.
    """
    stream = driver.CUstream(gpu.stream)
    # Thread-local, so that torch may go on allocating in other threads.
    _checked(driver.cuStreamBeginCapture(stream, driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL))
    whole = False
    try:
        enqueue()
        whole = True
    except (BackendError, gpu.Error):
        pass
    finally:
        failure, graph = driver.cuStreamEndCapture(stream)
    try:
        if failure or not whole:
            log.warning("This TensorRT engine can't be captured in a CUDA graph, so it runs without one.")
            return enqueue
        (runnable,) = _checked(driver.cuGraphInstantiate(graph, 0))
    finally:
        if not failure:
            driver.cuGraphDestroy(graph)
    gpu.cleanup.callback(driver.cuGraphExecDestroy, runnable)

    def launch() -> None:
        _checked(driver.cuGraphLaunch(runnable, stream))

    return launch


def _checked(outcome: tuple[Any, ...]) -> tuple[Any, ...]:
    if outcome[0]:
        raise BackendError(f"A CUDA graph failed with {outcome[0]!r}. Use backend 'cuda'.")
    return outcome[1:]
