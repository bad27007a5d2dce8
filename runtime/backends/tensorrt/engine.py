"""Loading and running a TensorRT engine. With `capture`, this is the only code here that needs a GPU."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from ...errors import BackendError
from ..cuda import cache
from ..cuda.device import Buffer
from ..cuda.ptx import target_name
from .building import Profile, Shape, build_engine
from .capture import captured
from .library import logger, tensorrt


def engine_name(graph: bytes, profiles: Sequence[Profile], gpu: str, capability: tuple[int, int]) -> str:
    trt = tensorrt()
    key = cache.key(hashlib.sha256(graph).digest(), profiles, trt.__name__, trt.__version__, gpu)
    return f"encoder.{target_name(capability)}.{key}.engine"


class Engine:
    """Implements `buckets.Encoder`. `gpu` is a `cuda.driver.Gpu`, and every call is made inside `with gpu:`."""

    def __init__(self, gpu: Any, graph: bytes, profiles: Sequence[Profile]) -> None:
        self._gpu = gpu
        self._runtime = tensorrt().Runtime(logger())

        def build() -> bytes:
            cache.log.warning("Building a TensorRT engine for the %s, to keep in %s.", gpu.name, cache.folder())
            return build_engine(graph, profiles)

        name = engine_name(graph, profiles, gpu.name, gpu.capability)
        self.artifact, self._engine = cache.load(name, build, self._runtime.deserialize_cuda_engine)

    def bind(self, profile: int, shape: Shape, pointers: Mapping[str, int], memory: Buffer) -> Callable[[], None]:
        """An execution context of its own, as a CUDA graph keeps hold of the one that it captured."""
        stream = self._gpu.stream
        context = self._engine.create_execution_context(tensorrt().ExecutionContextAllocationStrategy.USER_MANAGED)
        _check(context, "make a context")
        _check(context.set_optimization_profile_async(profile, stream), "choose a profile")
        _check(context.set_input_shape(next(iter(pointers)), shape), f"take the shape {shape}")
        for name, pointer in pointers.items():
            _check(context.set_tensor_address(name, pointer), f"take the address of {name}")
        memory.reserve(context.update_device_memory_size_for_shapes() // 4 + 1)
        context.set_device_memory(memory.pointer, 4 * memory.size)
        return partial(_enqueue, context, stream)

    def replayer(self, enqueue: Callable[[], None]) -> Callable[[], None]:
        return captured(self._gpu, enqueue)


def _enqueue(context: Any, stream: int) -> None:
    _check(context.execute_async_v3(stream), "run")


def _check(outcome: object, action: str) -> None:
    if not outcome:
        raise BackendError(f"TensorRT could not {action}, and printed why. Check the GPU's free memory.")
