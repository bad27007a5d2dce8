"""Parse TEXT, or each line of standard input."""

import argparse
import io
import json
import sys
from collections.abc import Iterator
from functools import partial

from ..errors import InputError
from ..inputs import MAX_TEXT_LENGTH
from ..results import Result
from ..values import Period, Quantity
from .options import add_engine_options, add_json_option, open_engine
from .reporting import report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", metavar="TEXT")
    parser.add_argument("--model", metavar="M.slu", help="default: the bundled English assistant")
    add_engine_options(parser, threshold=None)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    engine = open_engine(arguments)
    show = _as_json if arguments.json else _readable
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    if arguments.text:
        print(show(engine.parse(" ".join(arguments.text))))
        return 0
    status = 0
    for number, text in enumerate(_lines(), 1):
        try:
            result = engine.parse(text)
        except InputError as error:
            # The line still gets an answer, so that a pipe's input and output stay in step.
            result, status = Result(text), report(f"line {number}: {error}")
        print(show(result), flush=True)
    return status


def _lines() -> Iterator[str]:
    """Of a line past the limit only the start is kept, which is enough to have it refused."""
    read = partial(sys.stdin.readline, 2 * MAX_TEXT_LENGTH)
    for line in iter(read, ""):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = read()
        yield line.rstrip("\r\n")


def _as_json(result: Result) -> str:
    return json.dumps(result.to_dict())


def _readable(result: Result) -> str:
    lines = []
    for command in result.commands:
        lines.append(f"{command.intent} ({command.confidence:.2f})")
        for slot in command.slots:
            lines.append(f"  {slot.name}{_assignment(slot.value)} ({slot.confidence:.2f})")
    return "\n".join(lines) or "not understood"


def _assignment(value: object) -> str:
    if isinstance(value, Quantity) and value.unit:
        return f" = {value} {value.unit}"
    if isinstance(value, Period):
        return f" = {value.start or '...'} to {value.end or '...'}"
    return "" if value is None else f" = {value!r}" if isinstance(value, str) else f" = {value}"
