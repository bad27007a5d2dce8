import json

import pytest

from runtime import DataError
from training.data import load_for_training

from .reading import load, shown

CITIES = """
    type: entity
    name: city
    values:
    - oslo
    - [new york, big apple]
    """


def intent(*utterances):
    return "type: intent\nname: fly\nutterances:\n" + "".join(f"- {utterance}\n" for utterance in utterances)


def test_yaml_slots_are_filled_from_another_file(tmp_path):
    file = intent("from [origin:city](Rome) to [goal:city]", "to [goal] on [day:snips/date]", "'[goal] please'")
    dataset = load(tmp_path, {"fly.yaml": file, "more/cities.yaml": CITIES})
    assert shown(dataset.train) == [
        ("from Rome to oslo", "fly", {"origin": "Rome", "goal": "oslo"}),
        ("to new york on tomorrow", "fly", {"goal": "new york", "day": "tomorrow"}),
        ("big apple please", "fly", {"goal": "big apple"}),
    ]
    assert dataset.slots["origin"].values == {"oslo": "oslo", "new york": "new york", "big apple": "new york"}
    assert dataset.slots["day"].type == "date"


def test_entity_settings(tmp_path, capsys):
    cities = CITIES + "use_synonyms: no\n    automatically_extensible: false\n"
    dataset = load(tmp_path, {"fly.yaml": intent("to [goal:city]"), "cities.yaml": cities})
    assert dataset.slots["goal"].values["big apple"] == "big apple"
    assert "left out automatically_extensible" in capsys.readouterr().err


def data_set(*chunks):
    entities = {"drink": {"data": [{"value": "tea", "synonyms": ["chai"]}]}, "snips/number": {}}
    return json.dumps({"language": "fr", "intents": {"brew": {"utterances": [{"data": chunks}]}}, "entities": entities})


def test_json(tmp_path):
    chunks = [
        {"text": "make"},
        {"text": " two ", "entity": "snips/number", "slot_name": "cups"},
        {"text": "chai", "entity": "drink", "slot_name": "kind"},
    ]
    dataset = load(tmp_path, {"set.json": data_set(*chunks)})
    assert shown(dataset.train) == [("make two chai", "brew", {"cups": "two", "kind": "chai"})]
    assert (dataset.language, dataset.slots["cups"].type) == ("fr", "number")
    assert dataset.slots["kind"].values == {"tea": "tea", "chai": "tea"}


@pytest.mark.parametrize(
    ("name", "file", "message"),
    [
        ("a.yaml", intent("ok", "to [goal](Rome"), "line 5: an annotation .* is broken"),
        ("a.yaml", intent("to [goal"), "line 4: an annotation .* is broken"),
        ("a.yaml", intent("to [goal]"), r"line 4: nothing says what \[goal\] holds"),
        ("a.yaml", intent("note: this"), "line 4: .* Put quotes around it"),
        ("a.yaml", intent(), "line 1: the intent 'fly' has no `utterances`"),
        ("a.yaml", intent("ok") + "---\ntype: slot\n", "line 6: expected a document with `type: intent`"),
        ("a.json", data_set({"entity": "drink"}), "utterance 1 of 'brew': .* expected an object with \"text\""),
        ("a.json", '{\n"intents": {},\n}', "line [23]: not valid JSON"),
    ],
    ids=lambda argument: argument[-24:],
)
def test_a_mistake_names_its_place(tmp_path, name, file, message):
    with pytest.raises(DataError, match=f"{name}, {message}"):
        load(tmp_path, {name: file})


def test_public_samples(public_data):
    folder = public_data("snips-nlu-format")
    assert len(load_for_training([folder / "json"]).train) == 7 + 8 + 14 + 11
    assert load_for_training([folder / "yaml/lights_dataset.yaml"]).slots["room"].values["yard"] == "garden"


def test_public_benchmark(public_data):
    dataset = load_for_training([public_data("snips-2017") / "PlayMusic"])
    assert (len(dataset.train), len(dataset.dev)) == (2300, 100)
