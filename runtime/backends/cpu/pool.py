"""A workspace for each call in flight. Those of the usual size are kept; a larger one serves a single call."""

from collections.abc import Callable
from typing import Generic, TypeVar

Space = TypeVar("Space")


class Pool(Generic[Space]):
    """It needs no lock, as a list's `pop` and `append` are atomic."""

    def __init__(self, make: Callable[[int], Space], usual: int) -> None:
        self._make, self._usual = make, usual
        self._idle: list[Space] = []

    def take(self, size: int = 0) -> Space:
        if size > self._usual:
            return self._make(size)
        try:
            return self._idle.pop()
        except IndexError:
            return self._make(self._usual)

    def give_back(self, space: Space, size: int = 0) -> None:
        if size <= self._usual:
            self._idle.append(space)
