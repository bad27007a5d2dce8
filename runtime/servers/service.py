"""What both servers offer, and their limits."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..engine import SLUEngine
from ..home_assistant.grammar import SATELLITE
from ..results import Result

MAX_MESSAGE_BYTES = 256 * 1024  # room for the longest text with every character escaped
MAX_CONNECTIONS = 256  # for each server; together well within the usual 1,024 open files


@dataclass(frozen=True)
class Service:
    parse: Callable[[str, Mapping[str, Any]], Result]  # the text, and what the client says of its origin
    model_name: str
    model_id: str
    threshold: float
    languages: tuple[str, ...] = ()

    @classmethod
    def of(cls, engine: SLUEngine, model: Path) -> "Service":
        # Only a Home Assistant model asks who heard the words; to any other, `context` means the system's last acts.
        origins = ("satellite_id", "device_id") if SATELLITE in engine.slots else ()

        def parse(text: str, origin: Mapping[str, Any]) -> Result:
            return engine.parse(
                text, context=[("inform", SATELLITE, origin[key]) for key in origins if origin.get(key)]
            )

        model_id = hashlib.sha256(model.read_bytes()).hexdigest()[:32]
        return cls(parse, model.name, model_id, engine.threshold, (engine.language,) if engine.language else ())
