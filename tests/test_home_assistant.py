import json
import sys
from dataclasses import replace

import pytest
from wyoming.asr import Transcript

from runtime import InputError, ModelError, SLUEngine, model_file
from runtime.home_assistant.wording import Reach, reach_of
from runtime.values.file import teach

from .home_assistant_files import HOME, write_checkout
from .serving import ask, slu_serve
from .support import ROOT, run, slu

IN_STUDY = [("inform", "satellite", "assist_satellite.study")]
LIGHTS_HERE = {"domain": "light", "area": "Study"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home_assistant")
    (folder / "home.yaml").write_text(HOME)
    done = slu("train", write_checkout(folder / "intents"), "-o", "ha.slu", "--epochs", 5, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def engine(folder):
    teach(engine := SLUEngine(folder / "ha.slu"), folder / "home.yaml")
    return engine


def commands(result):
    return [(command.intent, {slot.name: slot.value for slot in command.slots}) for command in result.commands]


@pytest.mark.parametrize(
    ("text", "intent", "slots"),
    [
        ("Switch on the desk lamp.", "HassTurnOn", {"name": "Desk Lamp"}),
        ("unlock the cellar door", "HassTurnOff", {"name": "Cellar Door"}),
        ("switch off the lights in the dining room", "HassTurnOff", {"domain": "light", "area": "Dining Room"}),
        ("switch off all the lights", "HassTurnOff", {"domain": "light"}),
        ("switch off all the lights in every room", "HassTurnOff", {"domain": "light"}),
        ("set the desk lamp to forty five percent", "HassLightSet", {"name": "Desk Lamp", "brightness": 45}),
        ("set the extractor to 45%", "HassFanSetSpeed", {"name": "fan.cooker_hood", "percentage": 45}),
        ("set the desk lamp to scarlet", "HassLightSet", {"name": "Desk Lamp", "color": "red"}),
        ("volume down by 10", "HassSetVolumeRelative", {"volume_step": -10, "area": "Study"}),
        ("lock the patio", "HassTurnOn", {"name": "Patio", "domain": "lock"}),
        ("switch the patio on", "HassTurnOn", {"name": "Patio", "domain": "light"}),
        ("add Salt and um Pepper to my list", "HassShoppingListAddItem", {"item": "Salt and Pepper"}),
        ("add study snacks to my list", "HassShoppingListAddItem", {"item": "study snacks"}),
        ("um be a dear switch off the desk uh lamp please", "HassTurnOff", {"name": "Desk Lamp"}),
        ("switch off all lights in dining room", "HassTurnOff", {"domain": "light", "area": "Dining Room"}),
        ("switch on the desk you know lamp", "HassTurnOn", {"name": "Desk Lamp"}),
        ("switch on the desk lamb", "HassTurnOn", {"name": "Desk Lamp"}),
        ("switch on reading light two", "HassTurnOn", {"name": "Reading Light 2"}),
        ("switch off the lights in the dining", "HassTurnOff", {"domain": "light", "area": "Dining Room"}),
    ],
)
def test_gives_home_assistants_intent_and_slots(engine, text, intent, slots):
    assert commands(engine.parse(text, context=IN_STUDY)) == [(intent, slots)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "vrelk oomzat pliq",
        "don't unlock the cellar door",
        "switch off the cellar door",  # would unlock it
        "unlock the desk lamp",
        "unlock the shed door",
        "switch on reading light 3",
        "switch the desk lamp",
        "set the desk lamp to 150 percent",
        "switch off the desk lamp and the extractor",
        "switch off the lights in the study, no, the dining room",
        "switch off all the lights except the study",
        "switch off all the lights in the pantry",
        "switch off all the lights in the",
        "switch off all the lights in",
        "switch off all in",
        "switch off all the lights and lock the cellar door in here",
        "don't add eggs to my list",
        "desk lamp " * 50,
        "add" + " eggs" * 100 + " to my list",
    ],
    ids=lambda text: text[:60],
)
def test_what_the_templates_do_not_explain_gives_no_command(folder, text):
    teach(engine := SLUEngine(folder / "ha.slu", threshold=0), folder / "home.yaml")
    assert commands(engine.parse(text, context=IN_STUDY)) == []


@pytest.mark.parametrize(
    "text", ["switch off the lights", "switch off all the lights in here", "switch off all the lights in the room"]
)
def test_a_command_for_this_room_never_reaches_the_house(engine, text):
    assert commands(engine.parse(text, context=IN_STUDY)) == [("HassTurnOff", LIGHTS_HERE)]
    assert commands(engine.parse(text, context=[("inform", "area", "Study")])) == [("HassTurnOff", LIGHTS_HERE)]
    assert commands(engine.parse(text)) == []
    engine.set_values("satellite", {"default": "Study"})
    assert commands(engine.parse(text)) == [("HassTurnOff", LIGHTS_HERE)]
    assert commands(engine.parse(text, context=[("inform", "satellite", "another")])) == []


@pytest.mark.parametrize(
    ("reach", "phrases"),
    [
        (Reach.HOUSE, ["all the lights", "lights all over", "lights in our flat", "lights in every single room"]),
        (Reach.ROOM, ["the lights", "all the lights over here", "every light in my space", "all lights this room"]),
        (Reach.UNCLEAR, ["lights over there", "all the lights at", "all the lights on this floor"]),
    ],
)
def test_the_whole_house_must_be_asked_for(reach, phrases):
    assert {phrase: reach_of(phrase.split()) for phrase in phrases} == dict.fromkeys(phrases, reach)


def test_offsets_refer_to_the_callers_text(engine):
    result = engine.parse("🎂 Uh, switch off the lights in the Dining-Room!")
    assert [(slot.name, slot.text, slot.start, slot.end) for slot in result.slots] == [
        ("area", "Dining-Room", 35, 46),
        ("domain", None, None, None),
    ]


def test_several_commands_are_given_all_or_none(engine):
    both = "switch off the lights and then lock the cellar door"
    assert commands(engine.parse(both, context=IN_STUDY)) == [
        ("HassTurnOff", LIGHTS_HERE),
        ("HassTurnOn", {"name": "Cellar Door"}),
    ]
    assert commands(engine.parse(both)) == []


def test_the_other_ways_to_parse_agree(engine):
    text = "lock the cellar door"
    result, stream = engine.parse(text), engine.stream()
    stream.feed(text)
    assert (result.intent, result.ranking[0][0]) == ("HassTurnOn", "HassTurnOn")
    assert {intent for intent, _ in result.ranking} == set(engine.intents)
    assert stream.finish() == engine.parse_batch([text])[0] == engine.parse([(text, -0.1), ("look", -3)]) == result
    assert engine.parse([("don't " + text, -0.1), (text, -3)]).intent is None
    assert engine.parse(text, intents=["HassTurnOff"]).intent is None


def test_set_values_replaces_names_and_extends_lists(engine):
    engine.set_values("name", {"Lava Lamp": "light"})
    engine.set_values("color", {"teal": "turquoise"})
    assert commands(engine.parse("set the lava lamp to teal")) == [
        ("HassLightSet", {"name": "Lava Lamp", "color": "turquoise"})
    ]
    assert engine.parse("lock the cellar door").intent is None


@pytest.mark.parametrize(
    ("slot", "values", "cause"),
    [
        ("name", ["lamp"], "its domain"),
        ("name", {"Lamp": "Ceiling Light"}, "its domain"),
        ("satellite", ["kitchen"], "no area"),
        ("brightness", ["dim"], "takes no names"),
    ],
)
def test_unusable_names_are_refused_and_the_old_ones_stay(engine, slot, values, cause):
    with pytest.raises(InputError, match=cause):
        engine.set_values(slot, values)
    assert engine.parse("switch off the lights and lock the cellar door", context=IN_STUDY).intent == "HassTurnOff"


@pytest.mark.parametrize("damage", [{"forms": [3]}, {"lists": {}}, {"meanings": None}, {"version": 99}])
def test_damaged_templates_are_refused(folder, tmp_path, damage):
    file = model_file.load(folder / "ha.slu")
    description = file.description | {"templates": file.description["templates"] | damage}
    replace(file, description=description).save(tmp_path / "damaged.slu")
    with pytest.raises(ModelError, match="templates"):
        SLUEngine(tmp_path / "damaged.slu")


def test_wyoming_takes_the_room_from_the_satellite(folder):
    origins = [{"device_id": "1", "satellite_id": "assist_satellite.study"}, {"device_id": "1"}]
    with slu_serve("--model", folder / "ha.slu", "--values", folder / "home.yaml") as (_, port, _):
        known, unknown = ask(port, *(Transcript("switch off the lights", context=origin) for origin in origins))
    assert {entity["name"]: entity["value"] for entity in known.data["entities"]} == LIGHTS_HERE
    assert (known.data["name"], unknown.type) == ("HassTurnOff", "not-recognized")


def test_the_benchmark_counts_wrong_commands_apart_from_refusals(folder):
    done = run(sys.executable, ROOT / "bench" / "home_assistant.py", folder / "ha.slu", folder / "intents", "--json")
    for row in json.loads(done.stdout)[0]["rows"].values():
        assert (row["right %"], row["wrong"], row["refused"]) == (50, 1, 1)
