"""What a user can set for training. Imports no torch, as the command line builds its help from it."""

import argparse
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path

PRESETS = ("small", "base", "paper")


@dataclass(frozen=True)
class Options:
    preset: str = "small"
    seed: int = 0
    epochs: int | None = None
    embedding_size: int | None = None
    vectors: Path | None = None
    credit: str = ""
    encoder: str | None = None
    language: str | None = None

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "Options":
        return cls(**{field.name: getattr(arguments, field.name) for field in fields(cls)})


def add_training_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", type=Path, metavar="DATA", help="data files or folders")
    parser.add_argument("--preset", choices=PRESETS, default=Options.preset, help="default: %(default)s")
    parser.add_argument("--seed", type=_whole(0, 2**32 - 1), default=Options.seed, help="default: %(default)s")
    parser.add_argument("--epochs", type=_whole(1, 100_000), help="default: set by the size of the data")
    parser.add_argument("--embedding-size", type=_whole(1, 4096), metavar="N", help="for preset paper")
    parser.add_argument("--vectors", type=Path, metavar="FILE", help="word vectors; default: the bundled model's")
    parser.add_argument("--encoder", metavar="NAME", help="a pretrained model or its folder; default: by language")
    parser.add_argument("--language", type=_language, metavar="CODE", help="such as de; default: the data's, else en")
    parser.add_argument("--credit", default="", metavar="TEXT", help="a notice on the data, kept in the model")


def _language(text: str) -> str:
    code = re.split("[-_]", text.strip().lower())[0]
    if not re.fullmatch("[a-z]{2,3}", code):
        raise argparse.ArgumentTypeError(f"expected a code such as en, de or zh-CN, found {text!r}")
    return code


def _whole(lowest: int, highest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not lowest <= int(text) <= highest:
            raise argparse.ArgumentTypeError(f"expected a number from {lowest} to {highest}, found {text}")
        return int(text)

    return whole_number
