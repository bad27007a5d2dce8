"""General runtimes at their best settings for one utterance on one thread."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from .timing import Call


def installed(*packages: str) -> bool:
    return all(map(find_spec, packages))


def onnxruntime_call(graph: Any, name: str) -> Call:
    """`name` is the graph's one input."""
    from runtime.backends.onnxruntime.session import open_session

    run = open_session(graph).run
    outputs = [output.name for output in graph.graph.output]
    return lambda value: run(outputs, {name: value})


def openvino_call(graph: Any, precision: str) -> Call:
    import openvino

    core = openvino.Core()
    settings = {"INFERENCE_NUM_THREADS": 1, "PERFORMANCE_HINT": "LATENCY", "INFERENCE_PRECISION_HINT": precision}
    infer = core.compile_model(core.read_model(graph.SerializeToString()), "CPU", settings).create_infer_request().infer
    return lambda value: infer([value], share_inputs=True, share_outputs=True)


def torch_call(module: Callable[[Any], object]) -> Call:
    import torch

    torch.set_num_threads(1)
    return torch.inference_mode()(module)
