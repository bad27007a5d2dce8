"""The tagger's presets on public test sets: INT8, through `SLUEngine`."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from runtime import InputError, SLUEngine
from training.data import load_for_scoring, load_for_training
from training.data.examples import Example
from training.export import export
from training.options import Options
from training.run import Run
from training.tagger.endings import SURE, follow
from training.tagger.scoring import has_right_intents, score
from training.train import train_on

from .timing import Table

COLUMNS = {"slot_f1": "slot F1", "intent_accuracy": "intent", "exact_match": "exact", "out_of_scope_recall": "rejected"}
BINS = 10


class Row(NamedTuple):
    data: str
    options: Options = Options()
    test: str = ""  # by default the data's own
    published: str = ""


_BERT = Options("base", encoder="bert-base-uncased")
ROWS = {
    "paper-snips": Row("snips", Options("paper"), published="Qin et al. 94.2 / 98.0 / 86.9"),
    "paper-atis": Row("atis", Options("paper"), published="Qin et al. 95.9 / 96.9 / 86.5"),
    "small-snips": Row("snips"),
    "small-atis": Row("atis"),
    "small-massive-en": Row("massive/en-US"),
    "small-massive-de": Row("massive/de-DE"),
    "small-massive-zh": Row("massive/zh-CN"),
    "small-snips-70": Row("snips-70", test="snips"),
    "small-mixsnips": Row("mixsnips-clean", published="GL-GIN 94.2 / 96.1 / 74.9"),
    "small-clinc150": Row("clinc150", published="BERT 96.2 in scope, 52.3 rejected"),
    "base-snips-70": Row("snips-70", Options("base"), test="snips"),
    "base-massive-en": Row("massive/en-US", Options("base")),
    "bert-snips": Row("snips", _BERT, published="Qin et al., Table 4: 97.0 / 99.0 / 92.9"),
    "bert-atis": Row("atis", _BERT, published="Qin et al., Table 4: 96.1 / 97.5 / 88.6"),
}


def tables(data: Path, runs: Path, rows: Sequence[str] = (), seed: int = 0) -> list[Table]:
    if unknown := set(rows) - ROWS.keys():
        raise InputError(f"There is no row {min(unknown)!r}. Choose from: {', '.join(ROWS)}.")
    accuracy = Table("Test scores. Rejection is off, except where the data has out-of-scope examples")
    trust = Table(f"Calibration error; utterances with `complete` ≥ {SURE} at their end, and too early")
    for name in rows or ROWS:
        row = ROWS[name]._replace(options=replace(ROWS[name].options, seed=seed))
        model = _model(row, data, Run(runs / (f"{name}-seed-{seed}" if seed else name)))
        _, test = load_for_scoring(data / (row.test or row.data))
        engine = SLUEngine(model, threshold=None if any(example.intent is None for example in test) else 0)
        scores = {COLUMNS[key]: value for key, value in score(engine.parse, test).items()}
        accuracy.rows[name] = scores | {"MB": model.stat().st_size / 1e6}
        accuracy.notes += [f"{name}: {row.published}"] if row.published else []
        if row.data == "massive/en-US":
            trust.rows[name] = {"error": calibration_error(engine, test), **endings(engine, test)}
    return [accuracy, trust] if trust.rows else [accuracy]


def calibration_error(engine: SLUEngine, examples: Sequence[Example]) -> float:
    """The mean gap between confidence and accuracy, over equal bins of confidence, in percent."""
    results = engine.parse_batch([example.text for example in examples])
    confidences = np.array([result.confidence for result in results])
    gaps = confidences - list(map(has_right_intents, results, examples))
    return float(
        100 * np.abs(np.bincount(np.minimum(confidences * BINS, BINS - 1).astype(int), gaps)).sum() / len(gaps)
    )


def endings(engine: SLUEngine, examples: Sequence[Example]) -> dict[str, float]:
    """Too early: on a prefix whose intent or slots later change."""
    followed = follow(engine.parse_batch, [example.text for example in examples])
    at_end = fmean(steps[-1][0] >= SURE for steps in followed)
    too_early = fmean(any(complete >= SURE and not holds for complete, holds in steps) for steps in followed)
    return {"at the end": 100 * at_end, "too early": 100 * too_early}


def _model(row: Row, data: Path, run: Run) -> Path:
    path = run.folder / "model.slu"
    if not path.exists():
        with redirect_stdout(sys.stderr):
            export(train_on(load_for_training([data / row.data], quiet=True), row.options, run.folder), path)
    return path
