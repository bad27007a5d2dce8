"""Reading dialogue turns."""

import json

import pytest

from runtime import DataError
from training.data import load_for_scoring, load_for_training
from training.data.turns import Turn

THAI, PHONE = ("inform", "food", "thai"), ("request", "phone", None)


def read(tmp_path, *rows):
    (path := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return load_for_training([path]).train


@pytest.mark.parametrize(
    "acts",
    [
        "inform(food=thai) request(phone) bye()",
        ' inform( food = "thai" ), request(phone) | bye',
        ["inform(food=thai)", "request(phone)", "bye", "bye()"],
        [THAI, PHONE, ["bye", None, None]],
        [{"act": "inform", "slot": "food", "value": "thai"}, {"act": "request", "slot": "phone"}, {"act": "bye"}],
        [{"act": "inform", "slots": [["food", "thai"]]}, {"act": "request", "slots": [["slot", "phone"]]}, "bye"],
    ],
)
def test_every_way_to_write_acts_means_the_same(tmp_path, acts):
    (turn,) = read(tmp_path, {"text": "hi", "acts": acts, "context": acts})
    assert turn.acts == turn.context == (THAI, PHONE, ("bye", None, None))


def test_values_may_be_numbers_or_hold_commas(tmp_path):
    (turn,) = read(tmp_path, {"text": "hi", "acts": [["book", "people", 4], 'book(at="Fish, (Chips)", day=next week)']})
    assert [value for _, _, value in turn.acts] == ["4", "Fish, (Chips)", "next week"]


def test_hypotheses_are_sorted_and_may_be_missing(tmp_path):
    listed = {"nbest": [["tie", -2], {"text": "thai", "score": -1}], "acts": [THAI], "transcript": "Thai"}
    assert read(tmp_path, listed, {"nbest": [], "acts": []}) == [
        Turn((("thai", -1), ("tie", -2)), (THAI,), (), "Thai"),
        Turn((("", 0),), ()),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "hi"}, 'expected "text" or "nbest", and "acts"'),
        ({"text": 3, "acts": []}, "found int"),
        ({"text": "hi", "acts": "inform(food=thai"}, "Can't read the act"),
        ({"text": "hi", "acts": "thai food please"}, "Can't read the act"),
        ({"text": "hi", "acts": [{"act": "inform", "food": "thai"}]}, "Can't read the act"),
        ({"text": "hi", "acts": "inform(=thai)"}, "with no slot"),
        ({"text": "hi", "acts": "inform(food=?)"}, "no letter or digit"),
        ({"text": "hi", "acts": 7}, "expected a list of acts"),
        ({"nbest": [["hi", float("nan")]], "acts": []}, "score nan"),
        ({"nbest": ["hi"], "acts": []}, "log score"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    with pytest.raises(DataError, match=f"log.jsonl, line 2: .*{cause}"):
        read(tmp_path, {"text": "hi", "acts": []}, row)


def test_a_call_needs_both_its_files(tmp_path):
    logged = {"input": {"live": {"asr-hyps": [{"asr-hyp": "tie", "score": -1}]}}, "output": {"dialog-acts": []}}
    (tmp_path / "log.json").write_text(json.dumps({"turns": [logged]}))
    with pytest.raises(DataError, match=r"has no label\.json"):
        load_for_training([tmp_path])
    labelled = {"transcription": "thai", "semantics": {"json": [{"act": "inform", "slots": [["food", "thai"]]}]}}
    (tmp_path / "label.json").write_text(json.dumps({"turns": [labelled] * 2}))
    with pytest.raises(DataError, match=r"1 turns and label\.json has 2"):
        load_for_training([tmp_path])
    (tmp_path / "label.json").write_text(json.dumps({"turns": [labelled]}))
    assert load_for_training([tmp_path]).train == [Turn((("tie", -1),), (THAI,), (), "thai")]


def test_dstc2_reads_the_same_in_both_forms(public_data):
    dataset, (_, test) = load_for_training([public_data("dstc2")]), load_for_scoring(public_data("dstc2"))
    assert (len(dataset.train), len(dataset.dev), len(test)) == (11_677, 3_934, 9_890)
    calls = load_for_training([public_data("dstc2/original-calls")]).train
    assert len(calls) > 10
    assert set(calls) <= {*dataset.train, *dataset.dev, *test}
