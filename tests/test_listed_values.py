"""Lists, synonyms and near misses; the types that training infers; the values that a model stores."""

import json
from datetime import datetime

import numpy as np
import pytest

from runtime import ModelError
from runtime.model_file import ModelFile
from runtime.values import SlotValues, Values
from runtime.values.slot import SlotResolver
from training.data import Dataset
from training.data.definitions import SlotDefinition
from training.data.examples import Example, Span
from training.slot_values import values_of

NOW = datetime(2027, 1, 5)
LISTED = ["Salt, Lime", "Grandma's bike", "Café", "R&B", "C++", "C#", "kitchen", "hall lamp", "living room", "lounge"]
LISTED += ["bedroom 2", "bedroom 3", "studio 54", "Jonas", "Jonah", "Jon", "Joan", "Mark", "gate a", "north wing"]
LISTED += ["available", "conservatory"]


def resolve(text, value_type="list", given=None):
    resolver = SlotResolver(SlotValues(value_type, LISTED, {"lounge": "living room"}), "en")
    return resolver.with_given(given or {}).resolve(text, NOW)


def learned(heard, slot="slot", **definition):
    examples = [Example(text, "intent", (Span(slot, 0, len(text)),)) for text in heard]
    return values_of(Dataset("tagger", examples, [], {slot: SlotDefinition(**definition)})).slots[slot]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("salt lime", "Salt, Lime"),
        ("grandmas bike", "Grandma's bike"),
        ("GRANDMA’S BIKE", "Grandma's bike"),
        ("cafe", "Café"),
        ("r and b", "R&B"),
        ("c++", "C++"),
        ("livingroom", "living room"),
        ("living uh room", "living room"),
        ("the kitchen", "kitchen"),
        ("Lounge", "living room"),
        ("bedroom two", "bedroom 2"),
        ("studio fifty four", "studio 54"),
        ("kitchin", "kitchen"),
        ("kicthen", "kitchen"),
        ("hall lamb", "hall lamp"),
        ("longe", "living room"),
        ("bedrom 3", "bedroom 3"),
        ("conservetry", "conservatory"),
    ],
)
def test_resolves_to_the_listed_value(text, expected):
    assert resolve(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("Jona", "Jonat", "Joen"),  # between two values
        *("bedroom 4", "bedroom four", "bedroom", "studio 55"),  # another number
        *("Mary", "gate b", "wall lamp", "south wing", "unavailable", "c", "garage", "🎂"),  # another thing
    ],
)
def test_keeps_its_text(text):
    assert resolve(text) == text


def test_open_slots_match_but_are_not_corrected():
    assert [resolve(text, "open") for text in ("grandmas bike", "kitchin")] == ["Grandma's bike", "kitchin"]


def test_free_text_is_as_heard():
    assert [resolve(text, "text") for text in ("grandmas bike", "kitchin")] == ["grandmas bike", "kitchin"]


def test_given_names_come_first_and_synonyms_lead_to_them():
    given = {"Living Room": "area.1", "Hall lamp": 7, "Marguerite": {"id": 3}}
    heard = ["hall lamp", "hall lamb", "lounge", "margerite", "kitchen"]
    assert [resolve(text, given=given) for text in heard] == [7, 7, "area.1", {"id": 3}, "kitchen"]


def test_given_names_that_sound_alike_stay_apart():
    given = {"AB-1": "first", "A B1": "second"}
    assert [resolve(text, given=given) for text in ("ab-1", "ab1")] == ["first", "ab1"]


def test_a_synonym_of_a_typed_slot_is_then_read_as_that_type():
    resolver = SlotResolver(SlotValues("percentage", ["dim"], {"dim": "10%"}), "en")
    assert [resolver.resolve(text, NOW) for text in ("Dim", "ten", "a bit")] == [10, 10, "a bit"]


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        (["two", "15"], "number"),
        (["first", "second"], "ordinal"),
        (["ten percent", "50"], "percentage"),
        (["21", "sixty degrees"], "temperature"),
        (["$5", "ten euros"], "money"),
        (["ten minutes", "an hour"], "duration"),
        (["tomorrow", "five pm"], "datetime"),
        (["tomorrow", "next week"], "date"),
        (["noon", "five pm"], "time"),
        (["four one one seven", "2290"], "digits"),
        (["two", "kitchen"], "list"),
        (["kitchen", "hall", "kitchen"], "list"),
        (["harbour walk", "summer trip", "old friends"], "open"),
        (["i will be late tonight", "see you at the station"], "text"),
    ],
)
def test_inferred_type(heard, expected, capsys):
    assert learned(heard).type == expected
    assert f"type {expected} (inferred): slot" in capsys.readouterr().err


def test_definitions_guide_the_type():
    assert learned(["two"], type="text").type == "text"
    assert learned(["holiday"], slot="albumTitle").type == "text"
    assert learned(["harbour walk"], values={"summer trip": "summer trip"}).type == "list"
    assert learned(["12345"], samples=["54321"]).type == "digits"
    assert learned(["5", "a handful"], values={"a handful": 5}).type == "number"


def test_annotations_take_the_listed_spelling_or_else_the_commonest():
    known = learned(["visa", "Amex", "amex", "Amex"], values={"VISA": "VISA"})
    assert known.synonyms == {"visa": "VISA", "amex": "Amex"}


def test_values_survive_a_model_file():
    values = Values({"room": SlotValues("list", ["café", "\ud83c"], {"café": 3}, ["place"])}, "fr")
    assert Values.read(ModelFile("tagger", {}, values.tensors())) == values
    assert Values.read(ModelFile("tagger", {}, {})) == Values()


SLOT = {"type": "list", "spoken": ["a"], "synonyms": {}, "entities": []}


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        ([], "lack a version"),
        ({"version": 2}, "newer edge-slu"),
        *(
            ({"version": 1, "language": None, "slots": {"room": SLOT | damage}}, "slot 'room'")
            for damage in ({"type": "colour"}, {"spoken": [1]}, {"synonyms": {"a": []}}, {"entities": None})
        ),
    ],
)
def test_damaged_values_are_refused(stored, message):
    tensors = {"slot_values": np.frombuffer(json.dumps(stored).encode(), np.uint8)}
    with pytest.raises(ModelError, match=message):
        Values.read(ModelFile("tagger", {}, tensors))
