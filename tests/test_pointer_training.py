"""From labelled turns to a model that answers."""

from dataclasses import replace

import onnx
import pytest
import torch

from bench import pointer_accuracy, pointer_latency
from runtime import Command, DataError, InputError, Result, Slot, SLUEngine
from runtime.pointer.encoding import sharpen, values_of
from runtime.pointer.model import PointerModel
from runtime.pointer.selection import Selector
from training.data import Dataset, load_for_training
from training.data.turns import Turn
from training.evaluate import evaluate
from training.export import export
from training.options import Options
from training.pointer import reference
from training.pointer.acts import Shown
from training.pointer.learner import Learner
from training.pointer.recipes import CNN_BASELINE, SEQ2SEQ_BASELINE
from training.pointer.scoring import score_results
from training.train import train, train_on

from .support import ROOT

CAFE = ROOT / "examples" / "cafe"


def said(text, *acts):
    return Turn(((text, 0.0),), acts)


def trained(dataset, folder, **options):
    return SLUEngine(train_on(dataset, Options(**options), folder).float_model)


def test_the_example_trains_exports_and_finds_new_values(tmp_path):
    export(train([CAFE], Options(epochs=40), tmp_path), path := tmp_path / "cafe.slu", onnx=True)
    assert evaluate(path, CAFE)["slu_f1"] > 80
    assert [(slot.name, slot.text) for slot in SLUEngine(path).parse("i'd like a kombucha").slots] == [
        ("drink", "kombucha")
    ]
    onnx.checker.check_model(tmp_path / "cafe.onnx")


@pytest.mark.parametrize(("preset", "copies"), [("paper", True), (SEQ2SEQ_BASELINE, False), (CNN_BASELINE, False)])
def test_of_the_papers_systems_only_the_pointer_copies(tmp_path, preset, copies):
    turns = [said(f"i want dish{number} food", ("inform", "food", f"dish{number}")) for number in range(30)]
    turns += [
        said("i want thai food", ("inform", "food", "thai")),
        said("i want nothing else", ("bye", None, None)),
    ] * 15
    engine = trained(Dataset("pointer", turns, []), tmp_path, preset=preset, epochs=20)
    assert engine.parse("i want nothing else").intent == "bye"
    assert [slot.value for slot in engine.parse("i want thai food").slots] == ["thai"]
    assert ("cuban" in [slot.value for slot in engine.parse("i want cuban food").slots]) == copies


def test_acts_with_no_values_train_and_one_seed_gives_one_model(tmp_path):
    dataset = Dataset("pointer", [said("hello", ("greet", None, None)), said("see you", ("bye", None, None))] * 4, [])
    first, second = (train_on(dataset, Options(epochs=15), tmp_path / name).float_model for name in "ab")
    assert first.read_bytes() == second.read_bytes()
    assert SLUEngine(first).parse("see you").intent == "bye"


def test_serving_scores_acts_as_training_does():
    learner = Learner(replace(load_for_training([CAFE]), dev=[]), Options())
    teacher, inventory = learner._acts.eval(), learner._inventory
    torch.nn.init.normal_(teacher.cnn.context.weight)
    model = PointerModel(learner.model_file())
    network, selector = reference.Network(model), Selector(model.labels, model.cuts)
    for utterance in inventory.utterances[::3]:
        view = teacher._view(utterance.hypotheses, utterance.acts)
        features, mentioned = model.encoder.feature_ids(utterance.context, view.lone), values_of(utterance.context)
        weights = sharpen(utterance.hypotheses, model.sharpness)
        served = selector.logits(network.read(model.encoder.encode(weights, features)[0]).scores, weights, mentioned)
        taught = teacher.logits([Shown(view, features, teacher._triples_with(mentioned))])
        assert served == pytest.approx(taught[0].tolist(), abs=0.1)


@pytest.mark.parametrize(
    ("turn", "options", "error", "cause"),
    [
        (said("", ("bye", None, None)), {}, DataError, "holds a word"),
        (said("hello"), {}, DataError, "holds an act"),
        (said("hi", ("greet", None, None)), {"preset": "base"}, InputError, "small or paper"),
        (said("hi", ("greet", None, None)), {"vectors": "v.slu"}, InputError, "--vectors"),
    ],
)
def test_what_cannot_be_trained_is_refused(turn, options, error, cause):
    with pytest.raises(error, match=cause):
        Learner(Dataset("pointer", [turn], []), Options(**options))


def test_scores_count_triples_and_values():
    slots = (Slot("food", "Thai", None, None, None, 1), Slot("area", "cheap", None, None, None, 1))
    gold = said("", ("inform", "food", "thai"), ("inform", "price", "cheap"), ("request", "phone", None))
    scores = score_results([Result("", (Command("inform", 1, slots),)), Result("")], [gold, said("")])
    assert scores == {"slu_f1": 40, "value_f1": 100, "exact_match": 50}


def test_resampling_keeps_every_turn_without_an_open_value():
    others = [said("any", ("inform", "food", "dontcare")), said("east", ("inform", "area", "east"))]
    turns = [said(f"{number}", ("inform", "food", f"{number}")) for number in range(100)] + others
    five, ten = (pointer_accuracy.resample(turns, percent) for percent in (5, 10))
    assert (len(five), len(ten)) == (7, 12)
    assert set(others) < set(five) < set(ten)


def test_the_latency_table_has_every_form():
    (table,) = pointer_latency.tables(ROOT / "tests/stored/pointer-1.slu", ["a large latte", "no thanks"], calls=1)
    assert sum(name.startswith("ONNX Runtime") for name in table.rows) == 4
    assert [name.partition(",")[0] for name in table.ratios] == ["4w", "12w", "32w", "real", "10-best"]
