"""The `.slu` container: safetensors, plus one JSON header with a format version and a checksum."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from .errors import ModelError
from .files import write_whole

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1 << 30
BUNDLED_MODEL = Path(__file__).parent / "models" / "assistant-en.slu"
_HEADER_KEY = "edge-slu"
_REMEDY = "Copy or export the model again."

Tensors = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class ModelFile:
    """What a file holds. The family's own module checks `description` and `tensors` before use."""

    family: str
    description: dict[str, Any]
    tensors: Tensors

    def checksum(self) -> str:
        names = sorted(self.tensors)
        listing = [(name, self.tensors[name].dtype.str, self.tensors[name].shape) for name in names]
        digest = hashlib.sha256(json.dumps([self.family, self.description, listing], sort_keys=True).encode())
        for name in names:
            digest.update(np.ascontiguousarray(self.tensors[name]).data)
        return digest.hexdigest()

    def to_bytes(self) -> bytes:
        header = {"format": FORMAT_VERSION, "sha256": self.checksum(), "family": self.family, "model": self.description}
        tensors = {name: np.ascontiguousarray(tensor) for name, tensor in self.tensors.items()}
        # One key, as safetensors writes several in no fixed order.
        return safetensors.numpy.save(tensors, {_HEADER_KEY: json.dumps(header, sort_keys=True)})

    def save(self, path: Path) -> None:
        write_whole(path, self.to_bytes())

    def names(self, key: str) -> tuple[str, ...]:
        """A list of distinct strings from the description."""
        return _distinct(key, self.description.get(key))

    def word_list(self, key: str) -> tuple[str, ...]:
        """A long list of distinct strings, stored by `pack_word_list`."""
        try:
            return _distinct(key, self.tensors[key].tobytes().decode().split("\n"))
        except (KeyError, UnicodeDecodeError):
            raise ModelError(f"its word list {key!r} is missing or is not UTF-8") from None

    def number(self, key: str, lowest: float, highest: float, default: float | None = None) -> float:
        value = self.description.get(key, default)
        if not isinstance(value, int | float) or not lowest <= value <= highest:
            raise ModelError(f"its {key!r} is {value!r}; expected a number from {lowest} to {highest}")
        return value

    def size(self, key: str, highest: int = 4096) -> int:
        return int(self.number(key, 1, highest))


def pack_word_list(words: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def load(path: str | os.PathLike[str]) -> ModelFile:
    """Read a whole file into memory, so that replacing it later does no harm."""
    header, tensors = _read(Path(path))
    version = header.get("format")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ModelError(
            f"{path} has format version {version}, newer than this edge-slu reads ({FORMAT_VERSION}). Upgrade edge-slu."
        )
    family, description = header.get("family"), header.get("model")
    if version != FORMAT_VERSION or not isinstance(family, str) or not isinstance(description, dict):
        raise ModelError(f"{path} is damaged: its header lacks a format version, a family or a model. {_REMEDY}")
    model = ModelFile(family, description, tensors)
    if model.checksum() != header.get("sha256"):
        raise ModelError(f"{path} was altered or damaged: its checksum does not match its contents. {_REMEDY}")
    return model


def _read(path: Path) -> tuple[Mapping[str, Any], Tensors]:
    try:
        if not path.is_file():
            found = "is not a file" if path.exists() else "does not exist"
            raise ModelError(f"The model {path} {found}. Give the path of a .slu file made by `slu train`.")
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise ModelError(f"{path} has {size:,} bytes; a model has at most {MAX_FILE_BYTES:,}. Check the path.")
        with safetensors.safe_open(path, "numpy") as file:
            text = (file.metadata() or {}).get(_HEADER_KEY)
            if text is None:
                raise ModelError(
                    f"{path} has no edge-slu header, so it is not a .slu model. Make one with `slu train`."
                )
            return dict(json.loads(text)), {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except OSError as error:
        raise ModelError(f"Can't read the model {path}: {error}. Check its permissions.") from error
    except (safetensors.SafetensorError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"{path} is cut short, damaged or not a .slu model ({error}). {_REMEDY}") from error


def _distinct(key: str, names: object) -> tuple[str, ...]:
    if not isinstance(names, list) or set(map(type, names)) != {str} or len(set(names)) != len(names):
        raise ModelError(f"its {key!r} is not a list of distinct names")
    return tuple(names)
