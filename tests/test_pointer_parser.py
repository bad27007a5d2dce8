"""Dialogue acts through `SLUEngine`, on the stored café model and on scripted readings."""

import math
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from runtime import InputError, ModelError, SLUEngine, model_file
from runtime.inputs import MAX_HYPOTHESES, MAX_TEXT_LENGTH
from runtime.pointer.encoding import spell
from runtime.pointer.labels import HEARD, LISTED, MENTIONED, Labels
from runtime.pointer.selection import Cuts, Decoded, Selector

from .pointer_models import random_pointer
from .support import ROOT

CAFE = ROOT / "tests" / "stored" / "pointer-1.slu"


@pytest.fixture
def engine():
    return SLUEngine(CAFE)


def slots_of(result):
    return [(slot.name, slot.value) for command in result.commands for slot in command.slots]


def test_a_value_never_seen_comes_with_its_span(engine):
    result = engine.parse("☕ Can I have a  Matcha, please?")
    (slot,) = result.slots
    assert (result.intent, slot.name, slot.value) == ("order", "drink", "Matcha")
    assert result.text[slot.start : slot.end] == slot.text == "Matcha"


def test_a_value_that_was_not_heard_has_no_span(engine):
    drink, size = engine.parse("a big Latte").slots
    assert (drink.value, drink.text) == ("latte", "Latte")
    assert (size.value, size.text, size.start, size.end) == ("large", None, None, None)


def test_each_act_is_a_command(engine):
    result = engine.parse("a latte please and how much is that")
    assert sorted(command.intent for command in result.commands) == ["ask", "order"]
    assert set(slots_of(result)) == {("drink", "latte"), ("price", None)}
    assert result.ranking[:2] == tuple((command.intent, command.confidence) for command in result.commands)
    assert len(result.ranking) == len(engine.intents)


def test_context_settles_the_slot(engine):
    for slot in ("size", "milk"):
        assert slots_of(engine.parse("whichever", context=[("ask", slot, None)])) == [(slot, "any")]


def test_unknown_context_changes_nothing(engine):
    assert engine.parse("a latte", context=[("sing", "tune", {"bars": 4}), ("x", None, 7)]) == engine.parse("a latte")


def test_spans_refer_to_the_hypothesis_that_holds_the_value(engine):
    result = engine.parse([("can i have a mocha", -0.8), ("can i have a", -0.6)])
    assert result.text == "can i have a mocha"
    assert (result.slots[0].start, result.slots[0].end) == (13, 18)


@pytest.mark.parametrize("heard", [[], [("", -1.0)], [("", 0.0), ("?!", -2.0)], [("", 0.0), ("hi", -math.inf)], " "])
def test_silence_is_not_understood(engine, heard):
    result = engine.parse(heard, context=[("ask", "drink", None)])
    assert (result.intent, result.commands) == (None, ())


@pytest.mark.parametrize("low", [-1e10, -math.inf])
def test_very_low_scores_are_ordinary(engine, low):
    assert engine.parse([("a latte", -1.0), ("goodbye", low)]) == engine.parse("a latte")
    assert engine.parse([("a latte", low), ("latte", low)]) == engine.parse([("a latte", 0), ("latte", 0)])


def test_a_score_of_nan_is_refused(engine):
    with pytest.raises(InputError, match="score nan"):
        engine.parse([("a latte", math.nan)])


def test_the_largest_list_parses(engine):
    heard = [("& " * number + "&" * (MAX_TEXT_LENGTH - 2 * number), -number) for number in range(MAX_HYPOTHESES)]
    assert engine.parse(heard).text == heard[0][0]


def test_intents_and_threshold_narrow_the_answer(engine):
    text = "hello i'd like a mocha"
    assert [command.intent for command in engine.parse(text, intents=["greet", "bye"]).commands] == ["greet"]
    assert SLUEngine(CAFE, threshold=1).parse(text).intent is None


def test_a_stream_ends_on_the_parse_and_knows_when_it_may(engine):
    stream = engine.stream()
    unfinished = stream.feed("can i have a ")
    stream.feed("mocha please")
    assert stream.finish() == engine.parse("can i have a mocha please")
    assert unfinished.complete < 0.5 < stream.finish().complete


def test_given_names_are_found_whatever_their_words(engine):
    text = "a large thank you special"
    before = engine.parse(text)
    engine.set_values("drink", {"thank you special": "sku.7", "mocha": "sku.2"})
    result = engine.parse(text)
    assert [command.intent for command in result.commands] == ["order"]
    assert slots_of(result) == [("size", "large"), ("drink", "sku.7")]
    assert result.slots[1].text == "thank you special"
    assert slots_of(engine.parse("a mocha please")) == [("drink", "sku.2")]
    engine.set_values("drink", [])
    assert engine.parse(text) == before


WORDS = st.sampled_from(["a", "latte", "Flat", "white", "İ", "ß", "matcha", "咖啡", "\ud800", ",", "p.", "m.", "large"])
TEXTS = st.text() | st.lists(WORDS).map(" ".join)


@settings(max_examples=150, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(heard=st.lists(st.tuples(TEXTS, st.floats(max_value=1e300)), max_size=4))
def test_any_list_gives_exact_spans_and_no_repeats(engine, heard):
    result = engine.parse(heard)
    for command in result.commands:
        assert len({(slot.name, slot.value) for slot in command.slots}) == len(command.slots)
        for slot in command.slots:
            assert 0 <= slot.confidence <= command.confidence <= 1
            assert slot.text is None or result.text[slot.start : slot.end] == slot.text


FOODS = ["asian oriental", "european", "modern european", "thai"]
LABELS = Labels(
    [("inform", "area", "north"), *(("inform", "food", food) for food in FOODS)],
    [("inform", "area"), ("inform", "food")],
    {"area": ["north"], "food": FOODS},
)


def chosen(text, known, decoded, whole=True):
    """`known` gives some triples' logits by value, and `decoded` is what the pointer wrote, all of it food."""
    logits = [known.get(value, -9.0) for _, _, value in LABELS.triples] + [-9.0, 9.0]
    values = [Decoded(spell(value), 0.9, [0.0, 1.0]) for value in decoded]
    choices = Selector(LABELS, Cuts(0.5, 0.2, whole)).choose(logits, values, {spell(text): 1.0})
    return [" ".join(choice.words) for choice in choices]


@pytest.mark.parametrize(
    ("text", "known", "decoded", "expected"),
    [
        ("asian oriental food", {}, ["oriental"], []),
        ("oriental food", {"asian oriental": 0.1}, ["oriental"], ["asian oriental"]),
        ("modern european", {"european": 5, "modern european": 1}, [], ["modern european"]),
        ("european or modern european", {"european": 5, "modern european": 1}, [], ["european", "modern european"]),
        ("european", {"european": 5, "modern european": 1}, [], ["european"]),
        ("north american", {"north": 3}, ["north american"], ["north american"]),
        ("north american in the north", {"north": 3}, ["north american"], ["north", "north american"]),
        ("cuban cuban", {}, ["cuban", "cuban"], ["cuban"]),
        ("cuban food", {}, ["cuban cuban"], []),
        ("tie food", {"thai": 3}, ["tie"], ["thai"]),
        ("thai", {"thai": -3}, ["thai"], []),
    ],
)
def test_no_value_is_partial_or_repeated(text, known, decoded, expected):
    assert chosen(text, known, decoded) == expected


def test_the_papers_model_keeps_what_it_decodes():
    assert chosen("asian oriental food", {}, ["oriental"], whole=False) == ["oriental"]


def test_each_cue_adds_its_gain():
    scores = [0.0] * LABELS.outputs
    for cue, gain in {HEARD: 100, LISTED: 10, MENTIONED: 1}.items():
        scores[LABELS.first_gain(1) + cue] = gain
    weights = {spell("modern european"): 0.5, spell("thai thai"): 0.3, spell("a thai"): 0.1}
    logits = Selector(LABELS, Cuts(0.5, 0.2, True)).logits(scores, weights, [("thai",), ("european",)])
    assert logits[:5] == pytest.approx([0, 0, 1, 60, 51])


@pytest.mark.parametrize(
    ("description", "tensors", "cause"),
    [
        ({"encoder_size": 13}, {}, "expected int8"),
        ({"generated": 99}, {}, "'generated'"),
        ({"steps": 10**9}, {}, "'steps'"),
        ({"pairs": []}, {}, "not among its pairs"),
        ({"triples": [["act0"]]}, {}, "'triples'"),
        ({"triples": [["", None, None]]}, {}, "no name"),
        ({"features": [["ask", None]] * 9}, {}, "'acts.context'"),
        ({"slot_values": {"slot0": [1]}}, {}, "'slot_values'"),
        ({}, {"vocabulary": model_file.pack_word_list([f"w{index}" for index in range(33)])}, "does not begin"),
    ],
)
def test_an_invalid_model_is_refused(tmp_path, description, tensors, cause):
    file = random_pointer()
    replace(file, description=file.description | description, tensors=file.tensors | tensors).save(tmp_path / "m.slu")
    with pytest.raises(ModelError, match=cause):
        SLUEngine(tmp_path / "m.slu")
