"""Train on data files or folders, and write a deployable INT8 model."""

import argparse
from pathlib import Path

from training.options import Options, add_training_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_training_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="M.slu")


def run(arguments: argparse.Namespace) -> None:
    from training.export import check_output, export
    from training.train import train

    check_output(arguments.output)
    export(train(arguments.data, Options.from_arguments(arguments)), arguments.output)
