"""Readers of dialogue turns, labelled as whole sentences."""

from typing import Any

READERS: tuple[Any, ...] = ()
