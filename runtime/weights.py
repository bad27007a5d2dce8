"""A model's tensors, and the one arithmetic: symmetric INT8 matrices with a scale for each output."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from .errors import ModelError
from .model_file import Tensors

Floats = NDArray[np.float32]
Quantised = tuple[NDArray[np.int8], Floats]  # with a scale for each row
Shapes = Mapping[str, tuple[int, ...]]

SCALE = ".scale"
LARGEST_WEIGHT = 1e4  # keeps every sum in the kernels finite


def quantise(matrix: Floats) -> Quantised:
    scale = (np.maximum(np.abs(matrix).max(axis=1), 1e-12) / 127).astype(np.float32)
    return np.rint(matrix / scale[:, None]).astype(np.int8), scale


class Weights:
    """Tensors checked against the shapes that the model's sizes imply.

    `matrices` are (outputs, inputs): INT8 in a deployed model, float32 in a training run. `others` are float32.
    """

    def __init__(self, tensors: Tensors, matrices: Shapes, others: Shapes) -> None:
        self._tensors = tensors
        self.matrices, self.others = matrices, others
        for name, shape in matrices.items():
            if name + SCALE in tensors:
                self._check(name, shape, np.int8, 127)
                self._check(name + SCALE, shape[:1], np.float32, LARGEST_WEIGHT / 127)
            else:
                self._check(name, shape, np.float32, LARGEST_WEIGHT)
        for name, shape in others.items():
            self._check(name, shape, np.float32, LARGEST_WEIGHT)

    def floats(self, name: str) -> Floats:
        scale = self._tensors.get(name + SCALE) if name in self.matrices else None
        return self._tensors[name] if scale is None else self._tensors[name] * scale[:, None]

    def int8(self, name: str) -> Quantised:
        """A matrix's values and its scales."""
        scale = self._tensors.get(name + SCALE)
        return quantise(self._tensors[name]) if scale is None else (self._tensors[name], scale)

    def quantised(self) -> Tensors:
        """All the file's tensors, with every matrix as INT8."""
        tensors = dict(self._tensors)
        for name in self.matrices:
            tensors[name], tensors[name + SCALE] = self.int8(name)
        return tensors

    def _check(self, name: str, shape: tuple[int, ...], dtype: type, largest: float) -> None:
        tensor = self._tensors.get(name)
        if tensor is None or tensor.shape != shape or tensor.dtype != dtype:
            found = "missing" if tensor is None else f"{tensor.dtype} {tensor.shape}"
            raise ModelError(f"its tensor {name!r} is {found}; expected {np.dtype(dtype)} {shape}")
        if not (-largest <= tensor.min() and tensor.max() <= largest):
            raise ModelError(f"its tensor {name!r} holds NaN or values beyond ±{largest:g}")
