"""Writing that never leaves half a file."""

import os
from pathlib import Path

from .errors import SLUError


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path` with `content`, or leave it as it was."""
    unfinished = path.parent / f".{path.name}.{os.urandom(4).hex()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with unfinished.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise SLUError(
            f"Can't write {path}: {error.strerror}. Check the path, its permissions and free space."
        ) from error
