"""What a model file holds of its slots' values: one tensor of UTF-8 JSON.

{"version": 1, "language": "en" or null,
 "slots": {name: {"type": ..., "spoken": [...], "synonyms": {spoken: value}, "entities": [...]}}}
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..errors import ModelError
from ..model_file import ModelFile, Tensors
from .slot import TYPES, SlotValues

_TENSOR = "slot_values"
_VERSION = 1


@dataclass(frozen=True)
class Values:
    slots: Mapping[str, SlotValues] = field(default_factory=dict)
    language: str | None = None

    @classmethod
    def read(cls, file: ModelFile) -> "Values":
        if _TENSOR not in file.tensors:
            return cls()
        try:
            stored = json.loads(file.tensors[_TENSOR].tobytes())
        except (ValueError, RecursionError):
            raise ModelError("its slot values are not JSON") from None
        match stored:
            case {"version": int(version)} if version > _VERSION:
                raise ModelError(f"its slot values have version {version}, for a newer edge-slu than this one")
            case {"version": int(), "language": str() | None as language, "slots": dict(slots)}:
                return cls({name: _checked(name, slot) for name, slot in slots.items()}, language)
        raise ModelError("its slot values lack a version, a language or the slots")

    def tensors(self) -> Tensors:
        slots = {name: vars(slot) for name, slot in self.slots.items()}
        stored = {"version": _VERSION, "language": self.language, "slots": slots}
        text = json.dumps(stored, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
        return {_TENSOR: np.frombuffer(text.encode(errors="backslashreplace"), np.uint8)}

    def spoken_forms(self) -> Mapping[str, Sequence[str]]:
        """For each slot, every listed way to say one of its values."""
        return {name: slot.spoken for name, slot in self.slots.items()}


def _checked(name: str, slot: Any) -> SlotValues:
    match slot:
        case {"type": str(kind), "spoken": list(spoken), "synonyms": dict(synonyms), "entities": list(entities)}:
            names_are_text = {*map(type, spoken), *map(type, entities)} <= {str}
            if kind in TYPES and names_are_text and set(map(type, synonyms.values())) <= {str, int, float, bool}:
                return SlotValues(kind, spoken, synonyms, entities)
    raise ModelError(f"the values of its slot {name!r} are damaged, or of a type that this edge-slu does not know")
