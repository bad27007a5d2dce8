"""Our CPU kernels as contenders: one for each instruction set that this processor runs."""

import os
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from runtime.backends import open_network
from runtime.backends.cpu.library import chosen_target, supported_targets
from runtime.kernels.cpu.targets import SETTING


def networks(model: Any) -> Iterator[tuple[str, Any]]:
    for target in supported_targets():
        with patch.dict(os.environ, {SETTING: target}):
            network = open_network("cpu", model)[1]
        yield _name(target), network


def default() -> str:
    """The one that users get."""
    return _name(chosen_target())


def _name(target: str) -> str:
    return f"cpu {target}"
