"""`slu eval`: score a model through `SLUEngine`, as a user's program would call it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from runtime import DataError, SLUEngine, model_file

from . import families
from .data import family_of, load_for_scoring


def evaluate(model: Path, data: Path, backend: str = "auto", threshold: float | None = 0) -> dict[str, Any]:
    """Rejection is off by default, as in the papers' tables."""
    engine = SLUEngine(model, backend, threshold)
    split, examples = load_for_scoring(data)
    family = model_file.load(model).family
    if family_of(examples) != family:
        raise DataError(f"{model} is a {family} model, but {data} is labelled for a {family_of(examples)} model.")
    scores = families.part(family, "scoring").score(engine.parse, examples)
    return {
        "split": split,
        "examples": len(examples),
        "backend": engine.backend,
        "threshold": engine.threshold,
        **scores,
    }


def format_scores(scores: Mapping[str, float]) -> str:
    return "   ".join(f"{name.replace('_', ' ').replace('f1', 'F1')} {value:.2f}" for name, value in scores.items())
