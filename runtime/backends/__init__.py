"""Backends run a model's network. Each is a package with a module for each kind, holding `Network(model)`."""

from importlib import import_module
from typing import Any

from ..errors import BackendError
from ..family import Model

# With the extra that installs each.
BACKENDS = {"cpu": None, "onnxruntime": "onnx", "cuda": "gpu", "tensorrt": "gpu"}
AUTOMATIC = ("cpu", "onnxruntime")  # fastest first; a GPU would add seconds to a start, so it must be asked for


def open_network(backend: str, model: Model) -> tuple[str, Any]:
    """The name of the backend in use, and its network for `model`. Only `auto` ever falls back."""
    if backend != "auto":
        return backend, _open(backend, model)
    failures = []
    for name in AUTOMATIC:
        try:
            return name, _open(name, model)
        except BackendError as error:
            failures.append(str(error))
    raise BackendError(" ".join(["No backend runs here.", *failures]))


def _open(backend: str, model: Model) -> Any:
    if not isinstance(backend, str) or backend not in BACKENDS:
        raise BackendError(f"There is no backend {backend!r}. Choose from: auto, {', '.join(BACKENDS)}.")
    try:
        return import_module(f".{backend}.{model.kind}", __name__).Network(model)
    except ImportError as error:
        # `cpu` leaves a base model's transformer to ONNX Runtime.
        extra = BACKENDS[backend] or ("onnx" if error.name in ("onnx", "onnxruntime") else None)
        target = f".[{extra}]" if extra else "."
        raise BackendError(
            f'Backend {backend!r} can\'t run: {error}. Run `pip install -e "{target}"` in the edge-slu checkout.'
        ) from error
