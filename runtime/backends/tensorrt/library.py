"""TensorRT 10.3 or later, or else TensorRT-RTX, which has the same calls."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ...errors import BackendError

OLDEST = (10, 3)
_REMEDY = (
    "On a Jetson, run `sudo apt install nvidia-jetpack` and make the virtual environment with "
    "--system-site-packages. Elsewhere, run `pip install tensorrt`."
)


@cache
def tensorrt() -> Any:
    name = next(filter(find_spec, ("tensorrt", "tensorrt_rtx", "tensorrt_rtx_bindings")), "tensorrt")
    try:
        module = import_module(name)
    except ImportError as error:
        raise BackendError(f"Backend 'tensorrt' needs TensorRT: {error}. {_REMEDY}") from error
    if name == "tensorrt" and tuple(map(int, module.__version__.split(".")[:2])) < OLDEST:
        raise BackendError(f"Backend 'tensorrt' needs TensorRT 10.3 or later; found {module.__version__}. {_REMEDY}")
    return module


@cache
def logger() -> Any:
    """TensorRT keeps the first that it is given, for the whole process."""
    return tensorrt().Logger(tensorrt().Logger.ERROR)
