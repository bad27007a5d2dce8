"""`slu eval`: score a model through `SLUEngine`, as a user's program would call it."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from runtime import DataError, InputError, Result, SLUEngine, model_file
from runtime.files import write_whole
from runtime.values.file import teach

from . import families
from .cross_validation import fold_models
from .data import family_of, load_for_scoring, load_for_training
from .data.examples import Example
from .fingerprint import share_trained_on
from .options import Options
from .report.cases import case_of
from .report.page import page

DEFAULT_FOLDS = 5
_MOSTLY = 0.5


@dataclass(frozen=True)
class _Trial:
    """Examples, and what parses them: one model, or for each example the model of its fold."""

    split: str
    examples: list[Any]
    parse: Callable[..., Result]
    parse_unrejected: Callable[..., Result]
    backend: str
    threshold: float
    own_threshold: float


def evaluate(
    model: Path,
    data: Path,
    backend: str = "auto",
    threshold: float | None = None,
    *,
    values: Path | None = None,
    folds: int | None = None,
    epochs: int | None = None,
    report: Path | None = None,
) -> dict[str, Any]:
    """Without a `threshold`, rejection is off as in the papers' tables, unless the data has out-of-scope examples.

    Without `folds`, it cross-validates if `data` is what the model was trained on. With 0 it never does.
    """
    if report and (report.suffix.lower() not in (".html", ".htm") or report.is_dir()):
        raise InputError(f"The report is {report}; expected a file whose name ends in .html.")
    if folds is not None and (folds < 0 or folds == 1):
        raise InputError(f"Found {folds} for the number of folds; expected 2 or more, or 0 for no cross-validation.")
    file = model_file.load(model)
    split, examples = load_for_scoring(data)
    if family_of(examples) != file.family:
        raise DataError(f"{model} is a {file.family} model, but {data} is labelled for a {family_of(examples)} model.")
    if threshold is None and not any(isinstance(example, Example) and not example.intent for example in examples):
        threshold = 0

    def open_engine(path: Path, threshold: float | None) -> SLUEngine:
        engine = SLUEngine(path, backend, threshold)
        if values:
            teach(engine, values)
        return engine

    trial = _trial(model, split, examples, open_engine, threshold)  # first, so that a bad option fails at once
    if folds is None and split in ("all", "train") and _was_trained_on(file, examples):
        folds = DEFAULT_FOLDS
        print(f"{data} has no test split, and {model} was trained on it: cross-validating.", file=sys.stderr)
    if folds:
        options = Options(preset=str(file.description.get("preset", Options.preset)), epochs=epochs)
        with TemporaryDirectory() as folder:
            made = fold_models(load_for_training([data], quiet=True), folds, options, Path(folder))
            trial = _pooled([_trial(path, split, held_out, open_engine, threshold) for path, held_out in made])
    scores = families.part(file.family, "scoring").score(trial.parse, trial.examples)
    summary = {"split": trial.split, "examples": len(trial.examples), "backend": trial.backend}
    summary["threshold"] = trial.threshold
    if report:
        cases = [case_of(example, trial.parse, trial.parse_unrejected) for example in trial.examples]
        named = {_readable(name): score for name, score in scores.items()}
        title = f"{model.name} on {data.resolve().name}"
        write_whole(report, page(title, describe(summary), named, cases, trial.own_threshold))
    return {**summary, **scores}


def describe(summary: Mapping[str, Any]) -> str:
    return "{examples:,} examples ({split}), backend {backend}, threshold {threshold:.3g}".format_map(summary)


def format_scores(scores: Mapping[str, float]) -> str:
    return "   ".join(f"{_readable(name)} {value:.2f}" for name, value in scores.items())


def _readable(name: str) -> str:
    return name.replace("_", " ").replace("f1", "F1")


def _was_trained_on(file: model_file.ModelFile, examples: Sequence[Any]) -> bool:
    trained = file.description.get("training_sample")
    is_fingerprint = isinstance(trained, list) and all(isinstance(value, int) for value in trained)
    return is_fingerprint and share_trained_on(examples, trained or []) >= _MOSTLY


def _trial(
    model: Path,
    split: str,
    examples: list[Any],
    open_engine: Callable[[Path, float | None], SLUEngine],
    threshold: float | None,
) -> _Trial:
    engines = {setting: open_engine(model, setting) for setting in {threshold, 0, None}}
    engine = engines[threshold]
    return _Trial(
        split, examples, engine.parse, engines[0].parse, engine.backend, engine.threshold, engines[None].threshold
    )


def _pooled(folds: Sequence[_Trial]) -> _Trial:
    fold_of = {example.text: fold for fold in folds for example in fold.examples}
    return _Trial(
        f"{len(folds)}-fold cross-validation",
        [example for fold in folds for example in fold.examples],
        lambda text: fold_of[text].parse(text),
        lambda text: fold_of[text].parse_unrejected(text),
        folds[0].backend,
        fmean(fold.threshold for fold in folds),
        fmean(fold.own_threshold for fold in folds),
    )
