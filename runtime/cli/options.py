"""Options that several commands share."""

import argparse
from pathlib import Path

from ..backends import BACKENDS
from ..engine import SLUEngine
from ..errors import DataError, InputError


def add_engine_options(parser: argparse.ArgumentParser, threshold: float | None) -> None:
    parser.add_argument("--backend", choices=("auto", *BACKENDS), default="auto", help="default: the fastest here")
    default = "the model's" if threshold is None else threshold
    parser.add_argument("--threshold", type=float, default=threshold, help=f"0 turns rejection off; default: {default}")
    parser.add_argument("--values", type=Path, metavar="FILE", help="YAML or JSON: the names to teach each slot")


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def open_engine(arguments: argparse.Namespace) -> SLUEngine:
    """The engine that `arguments.model` and the options of `add_engine_options` describe."""
    engine = SLUEngine(arguments.model, arguments.backend, arguments.threshold)
    if arguments.values:
        from ..values.file import read_values_file

        for slot, names in read_values_file(arguments.values).items():
            try:
                engine.set_values(slot, names)
            except InputError as error:
                raise DataError(f"{arguments.values}: {error}") from None
    return engine
