"""A torch function on a GPU, with and without a CUDA graph."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from runtime import BackendError

from .peers import installed
from .timing import Call

WARM_UP_CALLS = 3


def torch_on_gpu() -> Any:
    if installed("torch"):
        import torch

        if torch.cuda.is_available():
            torch.set_float32_matmul_precision("high")
            return torch
    raise BackendError("It needs a CUDA build of torch.")


def torch_calls(function: Callable[[Any], Sequence[Any]], example: Any) -> dict[str, Call]:
    """Outputs end on the host. If `example` is an array, each call takes one like it; a tensor stays on the GPU."""
    torch, from_host = torch_on_gpu(), isinstance(example, np.ndarray)
    source = torch.tensor(example).pin_memory() if from_host else example
    staged = source.numpy() if from_host else None
    with torch.no_grad():
        targets = [output.cpu().pin_memory() for output in function(source.cuda())]
    outputs = tuple(target.numpy() for target in targets)

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def enqueue() -> None:
        for target, output in zip(targets, function(source.cuda(non_blocking=True)), strict=True):
            target.copy_(output, non_blocking=True)

    def call_with(run: Callable[[], None]) -> Call:
        def call(given: Any) -> object:
            if staged is not None:
                staged[:] = given
            run()
            torch.cuda.current_stream().synchronize()
            return outputs

        return call

    with torch.cuda.stream(torch.cuda.Stream()):  # capture needs the libraries warmed up off the default stream
        for _ in range(WARM_UP_CALLS):
            enqueue()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        enqueue()
    return {"torch": call_with(enqueue), "torch, CUDA graph": call_with(graph.replay)}
