"""A slot's words to the value that a program can use. docs/values.md has the rules."""

from .kinds import Period, Quantity
from .slot import TYPES, SlotValues
from .stored import Values

__all__ = ["TYPES", "Period", "Quantity", "SlotValues", "Values"]
