"""`slu eval`: its report, and cross-validation."""

import json
import re
from collections import Counter

import pytest

from runtime import Command, InputError, Result, Slot
from runtime.cli.main import main
from training.cross_validation import deal
from training.data.examples import Example, Span
from training.data.turns import Turn
from training.evaluate import evaluate
from training.fingerprint import fingerprint, share_trained_on
from training.report.cases import case_of
from training.report.page import page
from training.report.tallies import Tally, by_intent, by_slot, threshold_curves

from .support import ROOT

HOME = ROOT / "examples" / "home"


def case(example, intent, confidence, *slots):
    found = tuple(Slot(name, "", example.text[start:end], start, end, 1.0) for name, start, end in slots)

    def parse(text):
        return Result(text, (Command(intent, confidence, found),))

    return case_of(example, parse, parse)


CASES = [
    case(Example("hall on", "on", (Span("room", 0, 4),)), "on", 0.9, ("room", 0, 4)),
    case(Example("hall lamp on", "on", (Span("device", 0, 9),)), "off", 0.4, ("room", 0, 4)),
    case(Example("<script>alert(1)</script>", None, ()), '"><img src=x>', 0.2),
]


def test_tallies():
    assert {Tally("on", 2, 1, 1), Tally("off", 0, 1, 0), Tally("none", 1, 0, 0)} < set(by_intent(CASES, "none"))
    assert by_slot(CASES) == [Tally("device", 1, 0, 0), Tally("room", 1, 2, 1)]
    at = {name: [shares[step] for step in (0, 30, 50, 100)] for name, shares in threshold_curves(CASES).items()}
    assert at == {
        "Right intent": [50, 50, 50, 0],
        "Wrong intent": [50, 50, 0, 0],
        "Out of scope, yet answered": [100, 0, 0, 0],
    }


def test_dialogue_acts_are_compared_by_value():
    def parse(hypotheses, context):
        return Result("thai", (Command("inform", 0.8, (Slot("food", "thai", None, None, None, 0.8),)),))

    turns = [Turn((("thai", 0.0),), (("inform", "food", food),)) for food in ("thai", "tuscan")]
    assert by_slot([case_of(turn, parse, parse) for turn in turns]) == [Tally("food", 2, 2, 1)]


def test_the_page_lists_failures_and_keeps_text_as_text():
    html = page("<b>title", "", {}, CASES, 0.5).decode()
    assert re.findall("<bdi>(.*?)</bdi>", html) == ["hall lamp on", "&lt;script&gt;alert(1)&lt;/script&gt;"]
    assert not re.search("<script|<img|<b>title", html)


def test_folds_spread_intents_and_keep_copies_together():
    examples = [Example(f"{intent} {number}", intent, ()) for intent in "ab" for number in range(6)]
    folds = deal([*examples, Example("A 0!", "a", ())], 3)
    assert sorted(example for fold in folds for example in fold) == sorted([*examples, ("A 0!", "a", ())])
    assert sum(len({example.wording for example in fold}) for fold in folds) == 12
    assert all(Counter(example.intent for example in fold)["b"] == 2 for fold in folds)


def test_a_fingerprint_tells_training_data_from_other_data():
    examples = [Example(f"sentence {number}", "x", ()) for number in range(3000)]
    trained = fingerprint(examples[:2000])
    assert (share_trained_on(examples[:1000], trained), share_trained_on(examples[2000:], trained)) == (1, 0)


def test_a_report_on_the_test_split(home_model, tmp_path, capsys):
    assert main(["eval", str(home_model), str(HOME), "--json", "--report", str(tmp_path / "report.html")]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["split"], scores["examples"]) == ("test", 21)
    failed = (tmp_path / "report.html").read_text("utf-8").count("<bdi>")
    assert failed == round(21 * (1 - scores["exact_match"] / 100))


def test_the_training_data_is_cross_validated(home_model, monkeypatch):
    monkeypatch.setattr("training.evaluate.DEFAULT_FOLDS", 2)
    scored = evaluate(home_model, HOME / "train.yml", folds=0)
    crossed = evaluate(home_model, HOME / "train.yml", epochs=1)
    assert (crossed["split"], crossed["examples"]) == ("2-fold cross-validation", scored["examples"])
    assert crossed["exact_match"] < scored["exact_match"]


def test_a_held_out_file_is_scored_as_it_is(home_model):
    assert evaluate(home_model, HOME / "test.yml")["split"] == "all"


def test_a_report_never_replaces_a_data_file(home_model):
    with pytest.raises(InputError, match=r"ends in \.html"):
        evaluate(home_model, HOME, report=HOME / "test.yml")
