"""What both servers offer, and their limits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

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
