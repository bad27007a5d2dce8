"""Turn a training run into one `.slu` file: `python -m training.export --int8 [RUN]`."""

import argparse
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from runtime import InputError, SLUEngine, family, model_file
from runtime.backends import open_network
from runtime.cli.build import build
from runtime.cli.reporting import run_command
from runtime.files import write_whole

from . import families
from .evaluate import format_scores
from .run import Run


def export(run: Run, output: Path, onnx: bool = False) -> None:
    """Quantise, score and save. Nothing is written until the quantised model has run."""
    check_output(output)
    if output.resolve() == run.float_model.resolve():
        raise InputError(f"{output} holds the run's float weights. Give another output path.")
    original = family.read(model_file.load(run.float_model), run.float_model)
    quantised = family.read(replace(original.file, tensors=original.weights.quantised()), output)
    scoring = families.part(original.file.family, "scoring")
    split, rows = run.load_examples()
    examples = [scoring.example_from_json(row) for row in rows]
    backend, network = open_network("auto", quantised)
    engines = {
        "float, torch": SLUEngine._around(original, families.part(original.file.family, "reference").Network(original)),
        f"INT8, {backend}": SLUEngine._around(quantised, network),
    }
    print(
        f"Scores on {len(examples):,} {split} examples" + ("" if split == "dev" else " (there is no dev split)") + ":"
    )
    for name, engine in engines.items():
        print(f"  {name:18}{format_scores(scoring.score(engine.parse, examples))}")
    files = {output: quantised.file.to_bytes()}
    if onnx:
        graph = import_module(f"runtime.graphs.{original.kind}").build(original)
        files = {output.with_suffix(".onnx"): graph.SerializeToString(), **files}
    for path, content in files.items():
        write_whole(path, content)
        print(f"Wrote {path} ({len(content) / 1e6:.2f} MB)")


def check_output(output: Path) -> None:
    """The suffix guards against a slip that would overwrite a data file."""
    if output.suffix.lower() != ".slu" or output.is_dir():
        raise InputError(f"The output is {output}; expected a file whose name ends in .slu.")


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.export", description=__doc__)
    parser.add_argument("run", nargs="?", type=Path, metavar="RUN", help="a run's folder; default: the newest in runs/")
    parser.add_argument("--int8", action="store_true", help="quantise the weights (the default, and the only form)")
    parser.add_argument("--onnx", action="store_true", help="also write the plain float ONNX graph beside the model")
    parser.add_argument("--tensorrt", action="store_true", help="also build its CUDA kernels and engine, for this GPU")
    parser.add_argument("-o", "--output", type=Path, metavar="M.slu", help="default: model.slu in the run's folder")
    arguments = parser.parse_args()
    run = Run.finished(arguments.run)
    export(run, output := arguments.output or run.folder / "model.slu", arguments.onnx)
    if arguments.tensorrt:
        build(output, need_engine=True)


if __name__ == "__main__":
    sys.exit(run_command(main))
