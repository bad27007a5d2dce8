"""Options that several commands share."""

import argparse

from ..backends import BACKENDS


def add_engine_options(parser: argparse.ArgumentParser, threshold: float | None) -> None:
    parser.add_argument("--backend", choices=("auto", *BACKENDS), default="auto", help="default: the fastest here")
    default = "the model's" if threshold is None else threshold
    parser.add_argument("--threshold", type=float, default=threshold, help=f"0 turns rejection off; default: {default}")
    parser.add_argument("--json", action="store_true", help="print JSON")
