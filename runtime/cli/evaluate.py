"""Score a model on labelled data: a folder's test split, all of a file, or by cross-validation."""

import argparse
import json
import sys
from pathlib import Path

from ..errors import InputError
from .options import add_engine_options, add_json_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="M.slu")
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="also write scores by label, and the failures")
    parser.add_argument(
        "--folds", type=int, metavar="N", help="cross-validate; default: 5 if the model was trained on DATA, else 0"
    )
    parser.add_argument("--epochs", type=int, help="for each fold's training; default: as in `slu train`")
    add_engine_options(parser, threshold="0, or the model's if DATA has out-of-scope examples")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from training.evaluate import describe, evaluate, format_scores

    if arguments.epochs is not None and arguments.epochs < 1:
        raise InputError(f"Found {arguments.epochs} for --epochs; expected 1 or more.")
    options = {name: getattr(arguments, name) for name in ("backend", "threshold", "values", "folds", "epochs")}
    result = evaluate(arguments.model, arguments.data, report=arguments.report, **options)
    if arguments.json:
        print(json.dumps(result))
    else:
        print(describe({name: result.pop(name) for name in ("examples", "split", "backend", "threshold")}))
        print(format_scores(result))
    if arguments.report:
        print(f"Wrote {arguments.report}", file=sys.stderr)
