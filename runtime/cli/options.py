"""Options that several commands share."""

import argparse
from pathlib import Path

from ..backends import BACKENDS
from ..engine import SLUEngine


def add_engine_options(parser: argparse.ArgumentParser, threshold: str | None) -> None:
    """`threshold` says what the threshold is by default, if not the model's."""
    parser.add_argument("--backend", choices=("auto", *BACKENDS), default="auto", help="default: the fastest here")
    default = threshold or "the model's"
    parser.add_argument("--threshold", type=float, help=f"0 turns rejection off; default: {default}")
    parser.add_argument("--values", type=Path, metavar="FILE", help="YAML or JSON: the names to teach each slot")


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def open_engine(arguments: argparse.Namespace) -> SLUEngine:
    """The engine that `arguments.model` and the options of `add_engine_options` describe."""
    engine = SLUEngine(arguments.model, arguments.backend, arguments.threshold)
    if arguments.values:
        from ..values.file import teach

        teach(engine, arguments.values)
    return engine
