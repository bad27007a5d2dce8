"""What a user said, and what it meant."""

from typing import NamedTuple

Triple = tuple[str, str | None, str | None]  # (act, slot, value)


class Turn(NamedTuple):
    hypotheses: tuple[tuple[str, float], ...]  # (text, log score), best first; at least one
    acts: tuple[Triple, ...]
    context: tuple[Triple, ...] = ()  # the system's acts just before
    transcript: str | None = None  # what was really said, if someone wrote it down

    @property
    def family(self) -> str:
        return "pointer"

    @property
    def text(self) -> str:
        return self.hypotheses[0][0]
