"""One suite for every backend and instruction set, with torch as the reference."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from runtime import SLUEngine, model_file, text
from runtime.backends import open_network
from runtime.tagger.model import TaggerModel
from training.data import load_for_scoring
from training.tagger import reference

from .support import ROOT
from .tagger_checks import assert_agrees_with_torch
from .tagger_models import random_tagger, random_words

SIZES = st.fixed_dictionaries(
    {
        "embedding": st.integers(8, 140),
        "encoder": st.integers(1, 70),
        "attention": st.integers(1, 70),
        "decoder": st.integers(1, 70),
        "intents": st.integers(1, 70),
        "tags": st.integers(1, 140),
        "crf": st.booleans(),
        "vote": st.booleans(),
        "seed": st.integers(0, 1000),
    }
)


@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(sizes=SIZES, words=st.integers(1, 70))
@example(sizes={"intents": 1, "tags": 1}, words=5)
@example(sizes={"encoder": 37, "decoder": 37, "attention": 37, "embedding": 37}, words=1)
@example(sizes={"encoder": 37, "decoder": 37}, words=512)
@example(sizes={"embedding": 1, "encoder": 1, "attention": 1, "decoder": 1}, words=3)
@example(sizes={"embedding": 256, "encoder": 128, "decoder": 64, "intents": 150, "tags": 400}, words=17)
def test_agrees_with_torch_at_odd_sizes(backend, sizes, words):
    model = TaggerModel(random_tagger(**sizes))
    sentences = [random_words(words), random_words(2, seed=words)]
    assert_agrees_with_torch(model, open_network(backend, model)[1], sentences)


def test_the_agreement_check_notices_a_changed_weight(backend):
    model = TaggerModel(random_tagger())
    for name in model.weights.matrices:
        changed = random_tagger()
        changed.tensors[name] *= -1
        with pytest.raises(AssertionError):
            network = open_network(backend, TaggerModel(changed))[1]
            assert_agrees_with_torch(model, network, [random_words(2 + seed, seed) for seed in range(12)])


def assert_same_commands_as_torch(path, backend, data, share_differing):
    model = TaggerModel(model_file.load(path))
    texts = [example.text for example in load_for_scoring(data)[1]]
    engines = SLUEngine(path, backend, threshold=0), SLUEngine._around(model, reference.Network(model))
    ours, torchs = (
        [(result.intent, [(slot.name, slot.text) for slot in result.slots]) for result in engine.parse_batch(texts)]
        for engine in engines
    )
    differing = [sentence for sentence, left, right in zip(texts, ours, torchs, strict=True) if left != right]
    assert len(differing) <= np.ceil(share_differing * len(texts))
    checked = map(text.words, texts[:: 1 + len(texts) // 100] + differing)
    assert_agrees_with_torch(model, open_network(backend, model)[1], list(checked), tolerance=0.15)


def test_a_trained_model_agrees_with_torch(backend, home_model):
    assert_same_commands_as_torch(home_model, backend, ROOT / "examples/home", 0.01)


def test_the_bundled_model_agrees_with_torch_on_all_test_sentences(backend, public_data):
    assert_same_commands_as_torch(model_file.BUNDLED_MODEL, backend, public_data("massive/en-US"), 0.015)


def test_an_answer_does_not_depend_on_what_was_parsed_before(backend, tmp_path):
    random_tagger().save(tmp_path / "model.slu")
    engine, sentence = SLUEngine(tmp_path / "model.slu", backend), " ".join(random_words(7))
    first = engine.parse(sentence)
    for length in (1, 64, 65, 30):
        engine.parse(" ".join(random_words(length, length)))
        assert engine.parse(sentence) == first


def test_threads_get_the_answers_of_one_thread(backend):
    engine = SLUEngine(backend=backend)
    texts = [f"wake me up at {hour} and {'then ' * (hour % 80)}play some jazz" for hour in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(engine.parse, texts)) == [engine.parse(sentence) for sentence in texts]


def test_a_large_batch_gives_the_answers_of_single_parses(backend):
    if backend == "tensorrt":
        pytest.skip("TensorRT may pick other kernels for a batch")
    engine = SLUEngine(backend=backend)
    texts = [f"{'set an alarm at 7 and ' * (index % 15)}play jazz" if index % 50 else "" for index in range(300)]
    assert engine.parse_batch(texts) == [engine.parse(sentence) for sentence in texts]


def test_intents_narrows_the_choice(backend, tmp_path):
    random_tagger(intents=5, vote=True).save(tmp_path / "model.slu")
    engine = SLUEngine(tmp_path / "model.slu", backend)
    for intent in engine.intents:
        result = engine.parse("a b c d", intents=[intent])
        assert result.intent == intent
        assert [name for name, _ in result.ranking] == [intent]
