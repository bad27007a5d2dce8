"""Train on public data sets, score the INT8 models through `SLUEngine`, and show the published figures beside them."""

import argparse
import json
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))  # a script sees its own folder, not the package `bench`

from runtime.cli.reporting import run_command

# Each module has `tables(data, runs)`, with these further options.
SUITES = {
    "tagger": ("bench.tagger_accuracy", {"rows", "seed"}),
    "ablations": ("bench.tagger_ablations", {"rows", "epochs"}),
    "dstc2": ("bench.pointer_accuracy", set()),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER", help="holds a folder for each data set")
    parser.add_argument(
        "--runs",
        type=Path,
        default=Path("runs/accuracy"),
        metavar="FOLDER",
        help="keeps the models, so that a second call only scores them; default: %(default)s",
    )
    parser.add_argument(
        "--rows", nargs="+", metavar="ROW", help="only these, such as small-snips-70; of the ablations, atis"
    )
    parser.add_argument("--seed", type=int, help="tagger: default 0")
    parser.add_argument("--epochs", type=int, help="ablations: fewer than the preset's, to save time")
    parser.add_argument("--json", action="store_true", help="print JSON")
    arguments = parser.parse_args()
    module, taken = SUITES[arguments.suite]
    options = {name: value for name in ("rows", "seed", "epochs") if (value := getattr(arguments, name))}
    for name in options.keys() - taken:
        parser.error(f"suite {arguments.suite} has no use for --{name}")
    tables = import_module(module).tables(arguments.data, arguments.runs, **options)
    if arguments.json:
        print(json.dumps({"tables": list(map(asdict, tables))}, indent=2))
    else:
        print(*tables, sep="\n\n")


if __name__ == "__main__":
    sys.exit(run_command(main))
