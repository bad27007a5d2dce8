"""Readers of dialogue turns, labelled as whole sentences."""

from . import calls, logs
from .turn import Turn

READERS = (calls, logs)

__all__ = ["READERS", "Turn"]
