import pytest

from runtime import DataError
from training.data import load_for_training

from .reading import load, shown


def nlu(*examples, intent="go", rest=""):
    lines = "".join(f"    - {example}\n" for example in examples)
    return f"version: '3.1'\nnlu:\n- intent: {intent}\n  examples: |\n{lines}{rest}"


def test_every_annotation_form(tmp_path, capsys):
    sentences = [
        "🎂 to [Oslo](city)",
        "to [NYC](city:New York) now",
        'from [the smoke]{"entity": "city", "value": "London", "role": "origin", "group": "1"}',
        'take [both][{"entity": "count", "value": 2}, {"entity": "other"}]',
    ]
    dataset = load(tmp_path, {"nlu.yml": nlu(*sentences)})
    assert shown(dataset.train) == [
        ("🎂 to Oslo", "go", {"city": "Oslo"}),
        ("to NYC now", "go", {"city": "NYC"}),
        ("from the smoke", "go", {"city:origin": "the smoke"}),
        ("take both", "go", {"count": "both"}),
    ]
    assert dataset.slots["city:origin"].values == {"NYC": "New York", "the smoke": "London"}
    assert dataset.slots["city:origin"].entities == ["city"]
    assert dataset.slots["count"].values == {"both": 2}
    notes = capsys.readouterr().err
    assert "Entity groups" in notes
    assert "line 8: words belong to one slot" in notes


def test_names_that_yaml_would_convert_stay_text(tmp_path):
    file = "nlu:\n- intent: no\n  examples:\n  - text: off\n    metadata: {a: 1}\n  - 7:30\n"
    assert shown(load(tmp_path, {"nlu.yaml": file}).train) == [("off", "no", {}), ("7:30", "no", {})]


def test_a_project_folder(tmp_path, capsys):
    lists = r"""
        slot_types: {size: Number}
        nlu:
        - synonym: living room
          examples: |
            - lounge
            - front room
        - synonym: nowhere
          examples: |
            - limbo
        - lookup: room
          examples: |
            - attic
        - lookup: planet
          examples: |
            - mars
        - regex: zip
          examples: |
            - \b\d{5}\b
        """
    files = {
        "config.yml": "language: de_core_news_sm\npipeline: []\n",
        "domain.yml": "entities:\n- room\n- email: {roles: [to]}\n",
        "data/nlu/go.yml": nlu("the [Lounge](room)", "[10115](zip) size [3](size)"),
        "data/lists.yml": lists,
        "data/stories.yml": "stories:\n- story: hello\n",
        "train_test_split/training_data.yml": nlu("a copy"),
        "docker-compose.yml": "{{ not yaml",
    }
    dataset = load(tmp_path, files)
    assert (len(dataset.train), dataset.language) == (2, "de")
    assert dataset.slots["room"].values == {"attic": "attic", "lounge": "living room", "front room": "living room"}
    assert dataset.slots["size"].type == "number"
    assert {len(sample) for sample in dataset.slots["zip"].samples if sample.isdigit()} == {5}
    notes = capsys.readouterr().err
    for left_out in ("stories", "email, planet", "'nowhere'", "train_test_split"):
        assert left_out in notes


def test_out_of_scope_has_no_intent_and_no_slots(tmp_path, capsys):
    dataset = load(tmp_path, {"a.yml": nlu("hi"), "b.yml": nlu("a [pizza](food)", intent="out_of_scope/other")})
    assert shown(dataset.train) == [("hi", "go", {}), ("a pizza", None, {})]
    assert "out of scope" in capsys.readouterr().err


def test_a_sentence_under_two_intents_is_reported(tmp_path, capsys):
    load(tmp_path, {"a.yml": nlu("x", "Good night!", intent="bye"), "b.yml": nlu("good night", intent="dark")})
    places = f"bye ({tmp_path / 'a.yml'}, line 6) and dark ({tmp_path / 'b.yml'}, line 5)"
    assert f"'good night' is filed under {places}" in capsys.readouterr().err


def test_a_regex_that_would_not_end_is_left_out(tmp_path, capsys):
    rest = "- regex: code\n  examples: |\n    - ((a{999}){999}){999}\n"
    assert load(tmp_path, {"nlu.yml": nlu("[x](code)", rest=rest)}).slots["code"].samples == []
    assert "line 8: left out the regex" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (nlu("ok", "to [Oslo](city"), "line 6: an annotation .* is broken"),
        (nlu("to [Oslo] (city)"), "line 5: an annotation .* is broken"),
        (nlu("to [Oslo(city)"), "line 5: an annotation .* is broken"),
        (nlu("to [Oslo]{entity: city}"), "line 5: .* is not valid JSON"),
        (nlu('to [Oslo]{"value": "x"}'), "line 5: .* names no entity"),
        (nlu('to [Oslo]{"entity": "a", "roll": "b"}'), "line 5: found the key 'roll'"),
        (nlu("to [](city)"), "line 5: .* has no words"),
        (nlu("ok", rest="    no dash\n"), "line 6: expected `- `"),
        (nlu("ok", rest="- intent: b\n  example: x\n"), "line 6: found the key 'example'"),
        (nlu("ok", rest="- intnet: b\n"), "line 6: expected an item with exactly one of"),
        (nlu("ok", rest="  examples: x\n"), "line 6: the key 'examples' is given twice"),
        (nlu("ok", rest="- regex: b\n  examples: |\n    - (a\n"), "line 8: .* not a valid regular expression"),
        (nlu("ok", rest="slot_types:\n  a: colour\n"), "line 7: slot 'a' has the type 'colour'"),
        (nlu("ok", rest="\t- intent: b\n"), "line 6: not valid YAML"),
        (nlu("a", "b").replace("|", ">"), "line 3: `examples: >` runs the lines together"),
        (nlu("x" * 9000), "line 5: 9,000 characters"),
    ],
    ids=lambda argument: argument[-24:],
)
def test_a_mistake_names_file_line_and_cause(tmp_path, file, message):
    with pytest.raises(DataError, match=f"nlu.yml, {message}"):
        load(tmp_path, {"nlu.yml": file})


@pytest.mark.parametrize(("bot", "examples"), [("financial-demo", 578), ("helpdesk-assistant", 452)])
def test_public_bots(public_data, bot, examples):
    assert len(load_for_training([public_data("rasa") / bot]).train) == examples
