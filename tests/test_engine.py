"""The engine's arguments, streams, `set_values` and `now`, on the example model."""

import json
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta
from itertools import count, repeat

import pytest

from runtime import InputError, SLUEngine
from runtime.inputs import MAX_HYPOTHESES, MAX_TEXT_LENGTH

from .support import run, slu

NOW = datetime(2027, 1, 5, 17, 30)
LAMP = "switch the desk lamp on"


@pytest.fixture
def engine(home_model):
    return SLUEngine(home_model, threshold=0)


def values(result):
    return {slot.name: slot.value for slot in result.slots}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("set the kitchen lights to eighty percent", {"room": "kitchen", "level": 80}),
        ("Turn on the lights in the Lounge.", {"room": "living room"}),
        ("set a timer for ten minutes", {"duration": timedelta(minutes=10)}),
        ("set the heating to twenty one degrees", {"temperature": 21}),
        ("will it rain tomorrow", {"day": date(2027, 1, 6)}),
    ],
)
def test_values_through_every_interface(engine, text, expected):
    result = engine.parse(text, now=NOW)
    assert values(result) == expected
    assert values(engine.parse([(text, -0.1)], now=NOW)) == expected
    assert values(engine.parse_batch([text], now=NOW)[0]) == expected
    assert values(engine.stream(now=NOW).feed(text)) == expected
    assert pickle.loads(pickle.dumps(result)) == result
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()


def test_now_is_the_time_of_the_parse_and_not_of_the_reading(engine, monkeypatch):
    monkeypatch.setattr("runtime.engine.time", NOW.timestamp)
    result = engine.parse("will it rain tomorrow")
    monkeypatch.undo()
    assert values(result) == {"day": date(2027, 1, 6)}


def test_libraries_load_only_when_a_value_is_read(home_model):
    program = f"""
import sys, runtime
result = runtime.SLUEngine({str(home_model)!r}, threshold=0).parse("set a timer for ten minutes")
loaded = lambda: sorted(sys.modules.keys() & {{"text_to_num", "dateparser", "rapidfuzz", "yaml", "torch"}})
print(loaded(), result.slots[0].value, loaded())"""
    assert run(sys.executable, "-c", program).stdout == "[] 0:10:00 ['text_to_num']\n"


def test_set_values_replaces_the_last_call_and_keeps_training(engine):
    engine.set_values("device", {"Desk Lamp": "light.desk"})
    earlier = engine.parse(LAMP)
    engine.set_values("device", ["lava lamp"])
    assert values(earlier) == {"device": "light.desk"}
    assert values(engine.parse("switch the Desk Lamp on")) == {"device": "desk lamp"}
    assert values(engine.parse("switch the LAVA LAMP on")) == {"device": "lava lamp"}


def test_threads_see_one_call_of_set_values_or_the_other(engine):
    text, choices, answers = "switch the zorblat nine on", [{"zorblat nine": "first"}, {"zorblat": "second"}], []
    for names in choices:
        engine.set_values("device", names)
        answers.append(engine.parse(text))
    assert answers[0] != answers[1]
    with ThreadPoolExecutor(8) as pool:
        parsing = [pool.submit(lambda: [engine.parse(text) for _ in range(300)]) for _ in range(8)]
        for turn in count():
            engine.set_values("device", choices[turn % 2])
            if all(job.done() for job in parsing):
                break
    assert all(result in answers for job in parsing for result in job.result())


def test_intents_narrow_the_choice(engine):
    assert engine.parse(LAMP).intent == "light_on"
    assert engine.parse(LAMP, intents=["light_off"]).intent == "light_off"
    assert engine.parse_batch([LAMP], intents=["light_off"])[0].intent == "light_off"
    assert engine.stream(intents=iter(["light_off"])).feed(LAMP).intent == "light_off"


def test_a_stream_ends_as_the_parse_of_its_text(engine):
    stream = engine.stream()
    assert stream.feed("switch the ").text == "switch the "
    stream.update("switch the de")
    stream.feed("sk lamp on")
    engine.set_values("device", {"desk lamp": 1})
    assert stream.finish() == engine.parse(LAMP)
    with pytest.raises(InputError, match="finished"):
        stream.feed("more")


def test_a_refused_piece_leaves_the_stream_as_it_was(engine):
    stream = engine.stream()
    stream.feed(LAMP)
    with pytest.raises(InputError, match="limit"):
        stream.feed(" " * MAX_TEXT_LENGTH)
    assert stream.finish().text == LAMP


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda engine: engine.parse(b"on"), "found bytes"),
        (lambda engine: engine.parse("a" * (MAX_TEXT_LENGTH + 1)), "the limit is"),
        (lambda engine: engine.parse([("on", float("nan"))]), "log score"),
        (lambda engine: engine.parse([("on", 0)] * (MAX_HYPOTHESES + 1)), "at most"),
        (lambda engine: engine.parse("on", context=[("request",)]), "triples"),
        (lambda engine: engine.parse("on", intents="light_on"), "in a list"),
        (lambda engine: engine.parse("on", intents=["fly"]), "no intent 'fly'"),
        (lambda engine: engine.parse("on", intents=[]), "empty"),
        (lambda engine: engine.parse("on", now=date.today()), "found date"),
        (lambda engine: engine.stream(now="today"), "found str"),
        (lambda engine: engine.parse_batch("on"), "list of texts"),
        (lambda engine: engine.parse_batch(repeat("on")), "in parts"),
        (lambda engine: engine.set_values("gadget", []), "no slot 'gadget'"),
        (lambda engine: engine.set_values("device", "lamp"), "list of names"),
        (lambda engine: engine.set_values("device", ["lamp", 3]), "found 3"),
        (lambda engine: engine.set_values("device", ["x" * 501]), "the limit is"),
        (lambda engine: engine.set_values("device", repeat("x")), "the limit for one slot"),
    ],
)
def test_a_bad_argument_is_refused_and_changes_nothing(engine, call, message):
    engine.set_values("device", {"desk lamp": "kept"})
    with pytest.raises(InputError, match=message):
        call(engine)
    assert values(engine.parse(LAMP)) == {"device": "kept"}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("home.yml", "device:\n  desk lamp: 7\nroom:\n", 7),
        ("home.yml", "device:\n- no\n- desk lamp: on\n", "on"),
        ("home.json", '{"device": ["Desk Lamp"]}', "Desk Lamp"),
    ],
)
def test_values_file(home_model, tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    done = slu("parse", "--model", home_model, "--threshold", 0, "--values", tmp_path / name, "--json", LAMP)
    assert json.loads(done.stdout)["slots"][0]["value"] == expected


def test_a_mistake_in_a_values_file_names_its_line(home_model, tmp_path):
    (tmp_path / "home.yml").write_text("room: [attic]\ngadget: [lamp]\n")
    done = slu("parse", "--model", home_model, "--values", tmp_path / "home.yml", LAMP)
    assert done.returncode == 1
    assert "home.yml, line 2: The model has no slot 'gadget'" in done.stderr
