"""What users say, to the bundled model and to small models trained on a few examples."""

import json

import pytest

from runtime import SLUEngine
from training.export import export
from training.options import Options
from training.train import train

from .support import slu

GARAGE = """
nlu:
- intent: open
  examples: |
    - open the garage door
    - open the garage
    - please open up the garage
    - raise the garage door
    - open the door
    - can you open my garage
- intent: album
  examples: |
    - make an album called [summer](title)
    - create an album named [road trip](title)
    - make a new album called [family photos](title)
    - new album called [paris in the spring](title)
    - start an album named [best friends](title)
    - create an album called [winter walks](title)
- intent: move
  examples: |
    - move the [cup](thing) next to the [teapot](place)
    - move the [tea](thing) next to the [plate](place)
    - put the [teapot](thing) beside the [cup](place)
    - move the [plate](thing) beside the [tea](place)
    - put the [spoon](thing) next to the [cup](place)
- intent: order
  examples: |
    - order [candles](item)
    - order some [soap](item)
    - buy [batteries](item)
    - please order more [soap](item)
"""


@pytest.fixture(scope="module")
def garage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("garage")
    (folder / "nlu.yml").write_text(GARAGE)
    export(train([folder / "nlu.yml"], Options(), folder / "runs"), folder / "garage.slu")
    return SLUEngine(folder / "garage.slu")


@pytest.fixture
def home(home_model):
    return SLUEngine(home_model)


def meaning(result):
    return [(command.intent, *((slot.name, slot.text) for slot in command.slots)) for command in result.commands]


def test_the_bundled_model_at_the_command_line():
    assert slu("parse", "play", "some", "jazz").stdout.startswith("play_music (")
    lines = slu("parse", "--json", stdin=b"wake me up at nine\n\n\xff\xfe\n").stdout.splitlines()
    assert [json.loads(line)["intent"] for line in lines] == ["alarm_set", None, None]


@pytest.mark.parametrize("text", ["", " \t\n", "?!", "🎂", "vrelk oomzat pliq", [], [("", -1.0)]])
def test_blank_text_and_nonsense_are_not_understood(home, text):
    for engine in (home, SLUEngine()):
        result = engine.parse(text)
        assert (result.intent, result.commands, result.slots) == (None, (), ())


@pytest.mark.parametrize("text", ["open my calendar", "what is the tallest tree", "call the dentist"])
def test_look_alikes_and_other_subjects_are_not_understood(garage, text):
    assert garage.parse(text).intent is None
    assert garage.parse(text).ranking


def test_most_look_alikes_are_not_understood(garage):
    """One as near in meaning as a fridge is to a door may pass."""
    things = ("the fridge", "the window", "the browser", "my email", "the curtains", "spotify", "the jar", "an account")
    assert sum(garage.parse(f"open {thing}").intent is not None for thing in things) <= 2


def test_new_wordings_are_understood(garage):
    assert garage.parse("could you open the garage door for me").intent == "open"
    assert meaning(garage.parse("make an album titled harbour walk")) == [("album", ("title", "harbour walk"))]


def test_offsets_are_in_the_callers_own_string(garage):
    assert [(slot.start, slot.end) for slot in garage.parse("🎂 order candles").slots] == [(8, 15)]
    assert [(slot.start, slot.end) for slot in garage.parse("move the teapot next to the tea").slots][1] == (28, 31)


def test_punctuation_case_and_fillers_change_nothing(home):
    assert meaning(home.parse("Turn on, the Kitchen lights.")) == [("light_on", ("room", "Kitchen"))]
    assert meaning(home.parse("turn on the uh pantry um lights")) == [("light_on", ("room", "pantry"))]


@pytest.mark.parametrize(
    "text",
    [
        "don't turn on the kitchen lights",
        "please do not turn on the kitchen lights",
        "turn on the lights but not in the kitchen",
        "lights on in the kitchen, no, the bedroom",
        "turn on the kitchen lights, I mean the bedroom",
        "never turn on the lights and play some jazz",
        [("don't turn on the kitchen lights", -0.5), ("turn on the kitchen lights", -0.9)],
    ],
)
def test_negation_and_second_thoughts_are_never_taken_as_unsaid(home, text):
    assert home.parse(text).commands == ()


def test_an_intent_that_is_a_refusal_keeps_its_negation():
    assert SLUEngine().parse("i don't like this song").ranking[0][0].startswith("music")
    assert SLUEngine().parse("play don't stop me now by queen").intent == "play_music"


def test_several_commands_each_have_their_own_slots(home):
    result = home.parse("turn off the kitchen lights and then set a timer for ten minutes")
    assert meaning(result) == [("light_off", ("room", "kitchen")), ("start_timer", ("duration", "ten minutes"))]
    assert all(result.text[slot.start : slot.end] == slot.text for slot in result.commands[1].slots)
    twice = SLUEngine().parse("set an alarm for six am and then set an alarm for nine pm")
    assert meaning(twice) == [("alarm_set", ("time", "six am")), ("alarm_set", ("time", "nine pm"))]
    assert len(SLUEngine().parse("play play some jazz").commands) == 1
    assert len(SLUEngine().parse("add bread and butter to my shopping list").commands) == 1


def test_set_values_finds_names_that_the_model_would_miss(home):
    names = ["purple flamingo", "big bertha", "morning glory", "the old faithful"]
    home.set_values("device", {name: index for index, name in enumerate(names)})
    for index, name in enumerate(names):
        assert [(slot.name, slot.value) for slot in home.parse(f"switch {name} off").slots] == [("device", index)]


def test_an_n_best_list_outvotes_its_first_hypothesis():
    result = SLUEngine().parse([("what's the whether", -1.0), ("play some jazz", -1.1), ("play some jazz now", -1.2)])
    assert (result.intent, result.text) == ("play_music", "play some jazz")


def test_complete_rises_when_the_command_is_whole():
    stream = SLUEngine().stream()
    assert stream.feed("wake me up at").complete < 0.1
    assert stream.feed(" seven am tomorrow").complete > 0.5


def test_the_longest_text_parses(home):
    assert home.parse("dim " * 2048).text == "dim " * 2048
