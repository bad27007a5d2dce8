"""How every command ends: an exit status and a message, never a traceback for the user's own mistake."""

import os
import sys
from collections.abc import Callable

from ..errors import SLUError

_EXTRA_OF_MODULE = {
    **dict.fromkeys(("torch", "tqdm", "hassil", "rstr"), "train"),
    **dict.fromkeys(("onnx", "onnxruntime"), "onnx"),
    **dict.fromkeys(("aiohttp", "wyoming"), "serve"),
    "transformers": "pretrained",
}


def run_command(command: Callable[[], int | None]) -> int:
    try:
        return command() or 0
    except SLUError as error:
        return report(error)
    except ModuleNotFoundError as error:
        if error.name not in _EXTRA_OF_MODULE:
            raise
        extra = _EXTRA_OF_MODULE[error.name]
        return report(f'This command needs {error.name}. Run `pip install ".[{extra}]"` in the edge-slu checkout.')
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails again
        return 141


def report(problem: object) -> int:
    print(f"error: {problem}", file=sys.stderr)
    return 1
