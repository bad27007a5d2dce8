"""Speech transcripts to commands. Run `slu COMMAND --help` for a command's options."""

import argparse
from collections.abc import Sequence

from .. import __version__
from . import build, evaluate, parse, serve, train
from .reporting import run_command

# Each has `add_arguments(parser)` and `run(arguments)`; its docstring is its help.
COMMANDS = {"parse": parse, "train": train, "eval": evaluate, "build": build, "serve": serve}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("slu", description=__doc__)
    parser.add_argument("--version", action="version", version=f"edge-slu {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        command.add_arguments(subparsers.add_parser(name, help=command.__doc__, description=command.__doc__))
    arguments = parser.parse_args(argv)
    return run_command(lambda: COMMANDS[arguments.command].run(arguments))
