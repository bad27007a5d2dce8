"""Models trained on all folds of the data but one, so that every sentence is scored by one that never saw it."""

import io
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from runtime.errors import DataError

from .data import Dataset
from .data.examples import Example
from .options import Options


def deal(examples: Sequence[Example], folds: int) -> list[list[Example]]:
    """Each intent is spread evenly. Copies of a sentence share a fold, or they would be scored as if unseen."""
    copies: dict[str, list[Example]] = {}
    for example in examples:
        copies.setdefault(example.wording, []).append(example)
    if len(copies) < folds:
        raise DataError(f"The data has {len(copies)} different sentences, too few for {folds} folds. Add more.")
    groups = list(copies.values())
    random.Random(0).shuffle(groups)
    groups.sort(key=lambda group: group[0].intent or "")
    return [[example for group in groups[fold::folds] for example in group] for fold in range(folds)]


def fold_models(dataset: Dataset, folds: int, options: Options, folder: Path) -> Iterator[tuple[Path, list[Example]]]:
    """Each fold's INT8 model, written in `folder`, and the examples held out from it."""
    from .export import export
    from .train import train_on

    if dataset.family != "tagger":
        raise DataError("Turns of one dialogue can't be dealt into folds. Keep some dialogues as a test split.")
    dealt = deal(dataset.train, folds)
    for number, held_out in enumerate(dealt, 1):
        print(f"Fold {number} of {folds}", file=sys.stderr)
        rest = [example for fold in dealt if fold is not held_out for example in fold]
        run = train_on(replace(dataset, train=rest), options, folder / str(number))
        with redirect_stdout(io.StringIO()):  # export's own scores are not of held-out sentences
            export(run, model := run.folder / "model.slu")
        yield model, held_out
