"""Built files, kept under a name that says what they were built from, each with its checksum beside it."""

import hashlib
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from ...errors import BackendError, SLUError
from ...files import write_whole

SETTING = "SLU_CACHE"

# With logging unconfigured, Python prints warnings to standard error.
log = logging.getLogger("edge-slu")

Loaded = TypeVar("Loaded")


class Artifact(NamedTuple):
    name: str
    content: bytes

    def write(self, directory: Path) -> Path:
        write_whole(directory / self.name, self.content)
        write_whole(directory / f"{self.name}.sha256", self.checksum_line())
        return directory / self.name

    def checksum_line(self) -> bytes:
        """As `sha256sum` writes it."""
        return f"{hashlib.sha256(self.content).hexdigest()}  {self.name}\n".encode()


def folder() -> Path:
    if chosen := os.environ.get(SETTING):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "edge-slu")


def key(*sources: object) -> str:
    return hashlib.sha256(repr(sources).encode()).hexdigest()[:16]


def find(name: str) -> Artifact | None:
    """None if it is missing or damaged."""
    try:
        found = Artifact(name, (folder() / name).read_bytes())
        return found if (folder() / f"{name}.sha256").read_bytes() == found.checksum_line() else None
    except OSError:
        return None


def keep(artifact: Artifact) -> Artifact:
    """A cache that can't be written costs time, not the load."""
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)  # what it holds is run as code
        artifact.write(folder())
    except (OSError, SLUError) as error:
        log.warning(
            "Can't cache %s, so each load will build it (%s). Set %s to a folder.", artifact.name, error, SETTING
        )
    return artifact


def load(name: str, build: Callable[[], bytes], accept: Callable[[bytes], Loaded | None]) -> tuple[Artifact, Loaded]:
    """Builds the file if it is missing or damaged, or if `accept` refuses it, as after a driver's upgrade."""
    if (artifact := find(name)) and (loaded := accept(artifact.content)) is not None:
        return artifact, loaded
    artifact = Artifact(name, build())
    if (loaded := accept(artifact.content)) is None:
        raise BackendError(f"{name} was built, but does not load. Check the GPU's free memory, or use backend 'cuda'.")
    return keep(artifact), loaded
