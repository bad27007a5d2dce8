"""Time every backend and peer that this device has, side by side. Needs no torch."""

import argparse
import json
import platform
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))  # a script sees its own folder, not the package `bench`

from bench import engine_latency, gpu_latency, start_up
from bench.inputs import own_sentences
from runtime import model_file
from runtime.cli.reporting import run_command
from training.data import load_for_scoring


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=model_file.BUNDLED_MODEL, help="default: the bundled model")
    parser.add_argument("--data", type=Path, help="take the real sentences from this data set's test split")
    parser.add_argument("--calls", type=int, default=500, help="for each contender and length; default: %(default)s")
    parser.add_argument("--json", action="store_true", help="print JSON")
    arguments = parser.parse_args()
    if arguments.calls < 1:
        parser.error("--calls must be 1 or more")

    family = model_file.load(arguments.model).family
    texts = [example.text for example in load_for_scoring(arguments.data)[1]] if arguments.data else own_sentences()
    sentences = [text for text in dict.fromkeys(texts) if text]
    tables = [
        table
        for part in (import_module(f"bench.{family}_latency"), engine_latency, gpu_latency, start_up)
        for table in part.tables(arguments.model, sentences, arguments.calls)
    ]
    setting = {"model": arguments.model.name, "machine": platform.machine(), "python": platform.python_version()}
    if arguments.json:
        print(json.dumps({**setting, "tables": list(map(asdict, tables))}, indent=2))
    else:
        print(", ".join(f"{name} {value}" for name, value in setting.items()), *tables, sep="\n\n")


if __name__ == "__main__":
    sys.exit(run_command(main))
