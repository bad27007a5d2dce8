"""Train a model in floats: `python -m training.train DATA...`. The same command resumes an interrupted run."""

import argparse
import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import astuple, replace
from pathlib import Path

import runtime
from runtime.cli.reporting import run_command

from . import families
from .data import Dataset, load_for_training
from .options import Options, add_training_arguments
from .run import RUNS, Run

TRAINING_SAMPLE = 1000  # examples that export scores on when there is no dev split


def train(paths: Sequence[Path], options: Options, runs: Path = RUNS) -> Run:
    dataset = load_for_training(paths)
    dataset = replace(dataset, language=options.language or dataset.language)
    return train_on(dataset, options, runs / f"{paths[0].resolve().name}-{options.preset}-{_key(dataset, options)}")


def train_on(dataset: Dataset, options: Options, folder: Path) -> Run:
    import torch

    from .loop import fit

    run = Run(folder)
    resumed = ", resuming" if run.checkpoint.exists() else ""
    print(
        f"{len(dataset.train):,} training and {len(dataset.dev):,} dev examples; run {folder}{resumed}", file=sys.stderr
    )
    torch.manual_seed(options.seed)
    learner = families.part(dataset.family, "learner").Learner(dataset, options)
    fit(learner, run, options.seed)
    if dataset.dev:
        run.save_examples("dev", dataset.dev)
    else:
        run.save_examples("training", dataset.train[:: 1 + len(dataset.train) // TRAINING_SAMPLE])
    file = learner.model_file()
    file.description.update({"templates": dataset.grammar} if dataset.grammar else {})
    file.save(run.float_model)
    return run


def _key(dataset: Dataset, options: Options) -> str:
    """Changes with the data and the settings, so that a run never resumes from another's checkpoint."""
    described = json.dumps([runtime.__version__, astuple(options), astuple(dataset)], default=str)
    return hashlib.sha256(described.encode()).hexdigest()[:8]


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.train", description=__doc__)
    add_training_arguments(parser)
    arguments = parser.parse_args()
    print(train(arguments.data, Options.from_arguments(arguments)).folder)


if __name__ == "__main__":
    sys.exit(run_command(main))
