"""A slot's words to the value that a program can use."""

import json
from collections.abc import Iterable, Mapping

import numpy as np

from ..errors import ModelError
from ..model_file import ModelFile, Tensors

_TENSOR = "values"


class Values:
    """What a model knows of its slots' values."""

    def __init__(self, listed: Mapping[str, list[str]]) -> None:
        self._listed = listed

    @classmethod
    def read(cls, file: ModelFile) -> "Values":
        try:
            return cls(json.loads(file.tensors[_TENSOR].tobytes()) if _TENSOR in file.tensors else {})
        except ValueError:
            raise ModelError("its value lists are not JSON") from None

    def tensors(self) -> Tensors:
        return {_TENSOR: np.frombuffer(json.dumps(self._listed, sort_keys=True).encode(), np.uint8)}

    def spoken_forms(self) -> Mapping[str, Iterable[str]]:
        """For each slot, every listed way to say one of its values."""
        return self._listed
