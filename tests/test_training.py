"""Training and export, from data files to a model that parses."""

import json
import sys

import numpy as np
import onnxruntime
import pytest
import torch

from runtime import Command, Result, Slot, SLUEngine, SLUError, model_file
from runtime.tagger.model import TaggerModel
from runtime.vocabulary import piece_table
from training import loop
from training.data.examples import Example, Span
from training.export import export
from training.models.stack_propagation import StackPropagation
from training.options import Options
from training.tagger.reference import stack_padded
from training.tagger.scoring import score_results
from training.train import train

from .support import ROOT, run, slu

HOME = ROOT / "examples" / "home"


def write_bio(folder, rows):
    folder.mkdir(parents=True)
    for name, column in zip(("seq.in", "seq.out", "label"), zip(*rows, strict=True), strict=True):
        (folder / name).write_text("\n".join(column) + "\n")
    return folder


@pytest.fixture
def tiny(tmp_path):
    rows = [(f"play {name}", "O B-genre", "play") for name in ("jazz", "rock", "soul")] + [("stop it", "O O", "stop")]
    return write_bio(tmp_path / "tiny", rows * 4)


def test_the_example_model_understands_its_test_sentences(home_model):
    scores = json.loads(slu("eval", home_model, HOME, "--json").stdout)
    assert scores["intent_accuracy"] >= 85
    assert scores["slot_f1"] >= 80


@pytest.mark.parametrize("preset", ["paper", "small"])
def test_an_interrupted_run_resumes_to_the_same_file(tiny, tmp_path, monkeypatch, preset):
    options = Options(preset, epochs=3)
    unbroken = train([tiny], options, tmp_path / "unbroken").float_model.read_bytes()
    train_epoch, epochs = loop._train_epoch, []

    def interrupted_once(learner, optimiser, epoch, seed):
        epochs.append(epoch)
        if epochs == [0, 1, 2]:
            raise KeyboardInterrupt
        return train_epoch(learner, optimiser, epoch, seed)

    monkeypatch.setattr(loop, "_train_epoch", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        train([tiny], options, tmp_path / "broken")
    assert train([tiny], options, tmp_path / "broken").float_model.read_bytes() == unbroken
    assert epochs == [0, 1, 2, 2]


def test_train_and_export_run_as_two_commands(tiny, tmp_path):
    trained = run(sys.executable, "-m", "training.train", tiny, "--preset", "paper", "--epochs", 40, cwd=tmp_path)
    exported = run(sys.executable, "-m", "training.export", "--int8", "-o", "tiny.slu", cwd=tmp_path)
    assert (trained.returncode, exported.returncode) == (0, 0), trained.stderr + exported.stderr
    assert all(part in exported.stdout for part in ("float, torch", "INT8, cpu", "Wrote tiny.slu"))
    result = SLUEngine(tmp_path / "tiny.slu").parse("play rock")
    assert (result.intent, result.slots[0].text) == ("play", "rock")


def test_tags_that_do_not_line_up_are_an_error_with_file_and_line(tmp_path):
    data = write_bio(tmp_path / "data", [("stop", "O", "stop"), ("play jazz", "O", "play")])
    done = slu("train", data, "-o", tmp_path / "model.slu", cwd=tmp_path)
    assert done.returncode == 1
    assert "seq.out, line 2" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_failed_export_leaves_the_old_file(home_run, tmp_path, monkeypatch):
    (output := tmp_path / "home.slu").write_bytes(b"the old model")

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(SLUError, match="No space left"):
        export(home_run, output)
    assert output.read_bytes() == b"the old model"
    assert list(tmp_path.iterdir()) == [output]


def test_the_onnx_graph_is_right_at_every_length(home_run, tmp_path):
    export(home_run, tmp_path / "home.slu", onnx=True)
    session = onnxruntime.InferenceSession(tmp_path / "home.onnx")
    model = TaggerModel(model_file.load(home_run.float_model))
    network = StackPropagation.from_model(model)
    for length in (1, 2, 7, 33, 200):
        sentence = model.vocabulary.encode((["dim", "the", "uplighters", "to", "40"] * length)[:length])
        intents, slots = session.run(["intents", "slots"], {"pieces": piece_table(sentence, length)})
        with torch.inference_mode():
            logits = network(stack_padded([(sentence, length)]))
        np.testing.assert_allclose(intents, logits.intents[:, 0].softmax(1), atol=1e-3)
        np.testing.assert_allclose(np.exp(slots), logits.slots[:, 0].softmax(1), atol=1e-3)


def test_scores_count_exact_spans_and_all_of_a_sentences_intents():
    def answer(*commands):
        made = (Command(intent, 1, tuple(Slot("to", "", "", *at, 1) for at in spans)) for intent, *spans in commands)
        return Result("", tuple(made))

    cases = [
        (answer(("fly", (7, 15))), Example("fly to new york", "fly", (Span("to", 7, 15),))),
        (answer(("fly", (7, 10))), Example("fly to new york", "fly", (Span("to", 7, 15),))),
        (answer(("stop",), ("fly",)), Example("stop and fly", "fly#stop", ())),
        (answer(("stop",)), Example("stop and fly", "fly#stop", ())),
        (answer(), Example("hello", None, ())),
    ]
    scores = score_results(*zip(*cases, strict=True))
    assert scores == {"slot_f1": 50, "intent_accuracy": 75, "exact_match": 50, "out_of_scope_recall": 100}
