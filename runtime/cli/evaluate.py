"""Score a model on labelled data: a folder's test split, or all of a file."""

import argparse
import json
from pathlib import Path

from .options import add_engine_options, add_json_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="M.slu")
    parser.add_argument("data", type=Path, metavar="DATA")
    add_engine_options(parser, threshold=0)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from training.evaluate import evaluate, format_scores

    report = evaluate(arguments.model, arguments.data, arguments.backend, arguments.threshold)
    if arguments.json:
        print(json.dumps(report))
        return
    examples, split, backend, threshold = map(report.pop, ("examples", "split", "backend", "threshold"))
    print(f"{examples:,} examples ({split}), backend {backend}, threshold {threshold:g}")
    print(format_scores(report))
