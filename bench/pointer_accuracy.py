"""DSTC2: Tables 1 to 4 of Zhao and Feng (2018), then the default preset. All on the test set."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from runtime import SLUEngine, family, model_file
from runtime.pointer.encoding import spell
from runtime.pointer.phrases import places
from training.data import Dataset, load_for_scoring, load_for_training
from training.data.turns import Turn
from training.options import Options
from training.pointer.recipes import CNN_BASELINE, SEQ2SEQ_BASELINE
from training.pointer.scoring import Meaning, Score, meant, micro, understood, values
from training.train import train_on

from .timing import Table

SYSTEMS = {"CNN": CNN_BASELINE, "Seq2seq": SEQ2SEQ_BASELINE, "Pointer-generator": "paper"}
PERCENTS = (5, 10, 15, 20)
OPEN_SLOTS = ("food", "name")

# F1 on all the data, then at each of PERCENTS.
PUBLISHED_VALUES = {
    "CNN": (84.0, 73.7, 74.8, 77.0, 79.5),
    "Seq2seq": (84.2, 75.0, 78.9, 79.2, 80.7),
    "Pointer-generator": (84.9, 79.5, 80.5, 81.1, 81.4),
}
PUBLISHED_SLU = {
    "CNN": (85.3, 77.8, 79.8, 80.7, 81.6),
    "Seq2seq": (85.0, 78.3, 80.7, 82.0, 82.9),
    "Pointer-generator": (85.8, 80.6, 81.9, 83.4, 83.8),
}
PUBLISHED_OOV = (16, 12, 4, 2)
EARLIER_SLU = {"SLU1 (Williams, 2014)": 80.2, "SLU2 (Williams, 2014)": 82.1, "CNN+LSTM (Barahona et al., 2016)": 83.6}
WCN_BERT = 87.9

Scores = dict[tuple[str, int], Score]  # by system and percent
Published = Mapping[str, Sequence[float]]


def tables(data: Path, runs: Path) -> list[Table]:
    folder = data / "dstc2" if (data / "dstc2").is_dir() else data
    dataset, (_, test) = load_for_training([folder], quiet=True), load_for_scoring(folder)
    return [*paper_tables(dataset, test, runs), *small_tables(dataset, test, runs)]


def paper_tables(dataset: Dataset, test: Sequence[Turn], runs: Path) -> list[Table]:
    samples = {percent: replace(dataset, train=resample(dataset.train, percent)) for percent in (100, *PERCENTS)}
    answers = {
        (system, percent): _answers(_model(sample, preset, runs / f"dstc2-{preset}-{percent}"), test)
        for percent, sample in samples.items()
        for system, preset in SYSTEMS.items()
    }
    gold = list(map(meant, test))
    slu = {key: micro(found, gold) for key, found in answers.items()}
    value = {key: micro(map(values, found), map(values, gold)) for key, found in answers.items()}
    asked = {key: micro(map(_with_requests, found), map(_with_requests, gold)) for key, found in answers.items()}
    first = _on_all_data("Table 1: slot values, from the best hypothesis", value, PUBLISHED_VALUES)
    first.add("F1", {system: {"with requests": asked[system, 100].f1} for system in SYSTEMS})
    first.notes.append("With requests: `phone` in request(phone) counts as a value, as DSTC2's own files write it.")
    second = _resampled(
        "Table 2: slot values, with a share of the turns that hold a food or a name", value, PUBLISHED_VALUES
    )
    for system in SYSTEMS:
        second.add("", {f"{system} F1 with requests": {f"{share}%": asked[system, share].f1 for share in PERCENTS}})
    second.rows["Test values not in training"] = {
        f"{share}%": _unseen(samples[share].train, gold) for share in PERCENTS
    }
    second.rows["  published"] = {f"{share}%": ratio for share, ratio in zip(PERCENTS, PUBLISHED_OOV, strict=True)}
    third = _on_all_data("Table 3: (act, slot, value) triples, from the best hypothesis", slu, PUBLISHED_SLU)
    third.rows |= {name: {"published F1": f1} for name, f1 in EARLIER_SLU.items()}
    return [first, second, third, _resampled("Table 4: triples, with the same shares", slu, PUBLISHED_SLU)]


def small_tables(dataset: Dataset, test: Sequence[Turn], runs: Path) -> list[Table]:
    path, gold = _model(dataset, "small", runs / "dstc2-small"), list(map(meant, test))
    table = Table(f"Preset small ({path.stat().st_size / 1e6:.2f} MB): triples")
    for nbest, context in ((False, False), (False, True), (True, False), (True, True)):
        name = ("10-best" if nbest else "1-best") + (" and context" if context else "")
        table.rows[name] = _columns(micro(_answers(path, test, nbest, context), gold))
    table.rows["1-best"]["published F1"] = PUBLISHED_SLU["Pointer-generator"][0]
    table.rows["10-best and context"]["published F1"] = WCN_BERT
    return [table, _new_foods(dataset, test, runs)]


def resample(turns: Sequence[Turn], percent: int) -> list[Turn]:
    """Section 4.5: a random share of the turns with a value of a slot that can't be enumerated, and all the others."""
    group = [index for index, turn in enumerate(turns) if _values_of(turn, OPEN_SLOTS)]
    random.Random(0).shuffle(group)
    dropped = set(group[round(len(group) * percent / 100) :])
    return [turn for index, turn in enumerate(turns) if index not in dropped]


def _new_foods(dataset: Dataset, test: Sequence[Turn], runs: Path) -> Table:
    """Every turn that is labelled with one of a random third of the foods leaves the training set."""
    foods = sorted({food for turn in dataset.train for food in _values_of(turn, ["food"])})
    removed = set(random.Random(0).sample(foods, len(foods) // 3))

    def without(turns: Sequence[Turn]) -> list[Turn]:
        return [turn for turn in turns if removed.isdisjoint(_values_of(turn, ["food"]))]

    fewer = replace(dataset, train=without(dataset.train))
    paths = {
        "": _model(fewer, "small", runs / "dstc2-small-new-foods"),
        ", none in dev": _model(replace(fewer, dev=without(fewer.dev)), "small", runs / "dstc2-small-new-foods-dev"),
    }
    new = set(map(spell, removed))
    heard = [
        {
            triple
            for triple in meant(turn)
            if triple[1] == "food" and triple[2] in new and places(triple[2] or (), spell(turn.text))
        }
        for turn in test
    ]
    table = Table(f"Preset small, trained without {len(removed)} of the {len(foods)} foods")
    for (dev, path), everything in product(paths.items(), (False, True)):
        found = _answers(path, test, everything, everything)
        table.rows[("10-best and context" if everything else "1-best") + dev] = {
            "recall": micro(found, heard).recall,
            "F1 of all triples": micro(found, map(meant, test)).f1,
        }
    table.notes.append(f"Recall is of the {sum(map(len, heard))} triples whose removed food the best hypothesis holds.")
    return table


def _model(dataset: Dataset, preset: str, folder: Path) -> Path:
    if not (path := folder / "model.slu").exists():
        trained = train_on(dataset, Options(preset=preset), folder).float_model
        model = family.read(model_file.load(trained), trained)
        replace(model.file, tensors=model.weights.quantised()).save(path)
    return path


def _answers(path: Path, turns: Sequence[Turn], nbest: bool = False, context: bool = False) -> list[Meaning]:
    parse = SLUEngine(path, threshold=0).parse
    return [
        understood(parse(turn.hypotheses if nbest else turn.text, context=turn.context if context else None))
        for turn in turns
    ]


def _values_of(turn: Turn, slots: Sequence[str]) -> list[str]:
    return [value for _, slot, value in turn.acts if slot in slots and value and value != "dontcare"]


def _with_requests(meaning: Meaning) -> list[object]:
    return [value or slot for _, slot, value in meaning if slot]


def _unseen(train: Sequence[Turn], gold: Sequence[Meaning]) -> float:
    seen = {value for turn in train for value in values(meant(turn))}
    tested = [value for meaning in gold for value in values(meaning)]
    return 100 * sum(value not in seen for value in tested) / len(tested)


def _columns(score: Score) -> dict[str, float]:
    return dict(zip(("P", "R", "F1"), score, strict=True))


def _on_all_data(title: str, scores: Scores, published: Published) -> Table:
    return Table(title, {name: _columns(scores[name, 100]) | {"published F1": published[name][0]} for name in SYSTEMS})


def _resampled(title: str, scores: Scores, published: Published) -> Table:
    table = Table(title)
    for system in SYSTEMS:
        for percent, theirs in zip(PERCENTS, published[system][1:], strict=True):
            figures = _columns(scores[system, percent]) | {"published F1": theirs}
            table.add("", {f"{system} {name}": {f"{percent}%": figure} for name, figure in figures.items()})
    return table
