"""Speech transcripts to commands, on the device."""

from .engine import SLUEngine
from .errors import BackendError, DataError, InputError, ModelError, SLUError
from .results import Command, Result, Slot
from .stream import Stream
from .values import Period, Quantity

__version__ = "0.2.0"
__all__ = [
    "BackendError",
    "Command",
    "DataError",
    "InputError",
    "ModelError",
    "Period",
    "Quantity",
    "Result",
    "SLUEngine",
    "SLUError",
    "Slot",
    "Stream",
]
