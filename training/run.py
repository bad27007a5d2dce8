"""A training run's folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runtime.errors import SLUError
from runtime.files import write_whole

RUNS = Path("runs")


@dataclass(frozen=True)
class Run:
    folder: Path

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.pt"

    @property
    def float_model(self) -> Path:
        """Written last, so it marks a finished run."""
        return self.folder / "float.slu"

    @property
    def _held_out(self) -> Path:
        return self.folder / "dev.json"

    def save_examples(self, split: str, examples: list[Any]) -> None:
        """Keep what export scores on, so that it doesn't depend on the data's paths."""
        write_whole(self._held_out, json.dumps({"split": split, "examples": examples}).encode())

    def load_examples(self) -> tuple[str, list[Any]]:
        """The split's name, and its examples as JSON rows."""
        try:
            stored = json.loads(self._held_out.read_bytes())
            return stored["split"], stored["examples"]
        except (OSError, ValueError, KeyError) as error:
            raise SLUError(f"Can't read {self._held_out}: {error}. Run the training command again.") from error

    @classmethod
    def finished(cls, folder: Path | None) -> "Run":
        """The run in `folder`, or the newest."""
        found = [cls(folder)] if folder else [cls(path) for path in RUNS.glob("*")]
        finished = [run for run in found if run.float_model.is_file()]
        if not finished:
            raise SLUError(f"Found no finished run in {folder or RUNS}. Make one with `python -m training.train DATA`.")
        return max(finished, key=lambda run: run.float_model.stat().st_mtime_ns)
