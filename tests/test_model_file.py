"""A bad model file gets an error that names the cause, and a released one keeps opening."""

import json
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from runtime import ModelError, SLUEngine, model_file

from .support import ROOT, slu
from .tagger_models import random_tagger, random_words

STORED = ROOT / "tests" / "stored"


def newer(content):
    return content.replace(b'\\"format\\": 1', b'\\"format\\": 9')


DAMAGE = {
    "cut short": lambda content: content[: len(content) // 2],
    "cut short, damaged or not": lambda content: b"",
    "not a .slu model": lambda content: b"turn on the lights\n" * 9,
    "no edge-slu header": lambda content: safetensors.numpy.save({"weight": np.zeros(3)}),
    "checksum": lambda content: content[:-1] + bytes([content[-1] ^ 1]),
    "altered": lambda content: content.replace(b"intent0", b"intentX"),
    "version 9, newer": newer,
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_file_names_the_cause(tmp_path, cause):
    (path := tmp_path / "model.slu").write_bytes(DAMAGE[cause](random_tagger().to_bytes()))
    with pytest.raises(ModelError, match=cause):
        SLUEngine(path)


def test_a_missing_file_is_an_error_without_a_traceback(tmp_path):
    done = slu("parse", "--model", tmp_path / "absent.slu", "hello")
    assert done.returncode == 1
    assert done.stderr.startswith("error: The model")
    assert "absent.slu does not exist" in done.stderr


@pytest.mark.parametrize(
    ("description", "tensors", "cause"),
    [
        ({"encoder_size": 13}, {}, "expected int8"),
        ({"tags": ["O", "I-a", "B-b", "B-c", "B-d", "B-e"]}, {}, "'I-a'"),
        ({"intents": ["a", "a", "b"]}, {}, "distinct"),
        ({"intents": ["a", "", "b"]}, {}, "no name"),
        ({"features": ["one"]}, {}, "'embedding'"),
        ({"names": [[["absent"], "a b"]]}, {}, "'names'"),
        ({"doubts": {"negations": [1]}}, {}, "'doubts'"),
        ({}, {"vocabulary": model_file.pack_word_list([f"w{index}" for index in range(99)])}, "'embedding'"),
        ({}, {"crf.first": np.full(6, np.nan, np.float32)}, "NaN"),
    ],
)
def test_contents_are_checked_even_when_the_checksum_matches(tmp_path, description, tensors, cause):
    file = random_tagger()
    replace(file, description=file.description | description, tensors=file.tensors | tensors).save(tmp_path / "m.slu")
    with pytest.raises(ModelError, match=cause):
        SLUEngine(tmp_path / "m.slu")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 40) | st.floats() | st.text("OBI-a\n", max_size=4),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=6,
)
KEYS = [*random_tagger().description, "names", "doubts", "joiners", "first_words", "odds_power", "odds_factor"]


@settings(max_examples=200, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(key=st.sampled_from(KEYS), value=JSON)
def test_any_description_is_refused_or_runs(tmp_path, key, value):
    file = random_tagger()
    (tmp_path / "m.slu").write_bytes(replace(file, description=file.description | {key: value}).to_bytes())
    try:
        engine = SLUEngine(tmp_path / "m.slu")
    except ModelError:
        return
    assert 0 <= engine.parse(" ".join(random_words(9))).confidence <= 1


def test_replacing_the_file_does_a_running_engine_no_harm(tmp_path):
    random_tagger().save(path := tmp_path / "model.slu")
    engine = SLUEngine(path)
    before = engine.parse("a b c")
    path.write_bytes(bytes(path.stat().st_size))
    assert engine.parse("a b c") == before


@pytest.mark.parametrize("name", ["tagger-1", "base-1"])
def test_a_released_tagger_still_gives_its_answers(backend, name):
    if (backend, name) == ("cuda", "base-1"):
        pytest.skip("a base model's transformer needs backend tensorrt")
    engine = SLUEngine(STORED / f"{name}.slu", backend)
    for sentence, expected in json.loads((STORED / f"{name}.json").read_text(encoding="utf-8")).items():
        commands = engine.parse(sentence).commands
        assert [[command.intent, {slot.name: slot.value for slot in command.slots}] for command in commands] == expected
