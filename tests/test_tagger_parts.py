"""The tagger's logic around the network: known values, clauses, doubts, calibration, and the CRF."""

import itertools

import numpy as np
import pytest
import torch

from runtime.tagger.calibration import Calibration
from runtime.tagger.clauses import clauses
from runtime.tagger.model import TaggerModel
from runtime.tagger.names import Names, phrases_of
from training.data.examples import Example, Span
from training.models.crf import CRF
from training.models.stack_propagation import StackPropagation
from training.tagger.compounds import Cutter
from training.tagger.languages import language_for
from training.tagger.reference import stack_padded
from training.tagger.rejection import calibrate, doubts_in
from training.tagger.sentences import Sentence

from .tagger_models import random_tagger, random_words

ENGLISH = language_for("en")


def sentence(text, intent, *spans):
    return Sentence.from_example(Example(text, intent, tuple(Span(*span) for span in spans)))


def test_names_finds_each_match_that_is_not_inside_a_longer_one():
    lists = {"room": ["Hall", "the hall"], "device": ["hall lamp", "Grandma's lamp, left"], "zone": ["hall"]}
    names = Names().with_phrases({slot: phrases_of(forms) for slot, forms in lists.items()})
    for found in (names, Names.from_stored(names.stored(), list(lists))):
        assert found.find(["dim", "the", "hall", "lamp"]) == [(1, 3, ("room",)), (2, 4, ("device",))]
        assert found.find(["hall", "grandmas", "lamp"]) == [(0, 1, ("room", "zone"))]
        assert found.find(["grandmas", "lamp", "left"]) == [(0, 3, ("device",))]


@pytest.mark.parametrize(
    ("votes", "expected"),
    [
        ("aaa-bb", [(0, 3), (4, 6)]),
        ("aa-aa", [(0, 2), (3, 5)]),
        ("aaabb", [(0, 3), (3, 5)]),
        ("a-b", [(0, 1), (2, 3)]),
        ("aabaa", [(0, 5)]),
        ("baaab", [(0, 5)]),
        ("---", []),
    ],
)
def test_clauses_follow_the_words_intents(votes, expected):
    assert [clause[:2] for clause in clauses(votes, "-")] == expected


def test_a_compound_example_is_cut_into_its_commands():
    singles = [sentence("play rock and roll", "play", ("genre", 5, 18)), sentence("what is the weather", "weather")]
    compound = sentence("is the weather good and then play drum and bass", "play#weather", ("genre", 34, 47))
    commands, joiners = Cutter([*singles, compound], ENGLISH).cut(compound)
    assert [(command.intent, " ".join(command.words())) for command in commands] == [
        ("weather", "is the weather good"),
        ("play", "play drum and bass"),
    ]
    assert joiners == (("and", "then"),)


def test_only_an_intents_own_examples_explain_a_negation():
    reminders = [sentence(text, "remind") for text in ["don't forget the milk", *["remind me"] * 9]]
    doubts = doubts_in([*reminders, sentence("no thanks", "deny")], ENGLISH)
    assert doubts.explains(["remind"], "dont forget")
    assert not doubts.explains(["remind"], "dont remind")
    assert doubts.explains(["deny"], "no way")
    assert list(doubts.uses(["sorry", "kitchen", "i", "mean", "hall"])) == [(3, "mean hall")]


def test_calibration_corrects_an_overconfident_network():
    rng = np.random.default_rng(0)
    truth = rng.uniform(0.2, 0.99, 5000)
    claimed = list(map(Calibration(2, 3), truth))
    calibration, _ = calibrate(claimed, list(rng.random(5000) < truth))
    assert np.abs(np.array(list(map(calibration, claimed))) - truth).max() < 0.03


def test_the_crf_loss_is_the_gold_paths_share_of_all_legal_paths():
    torch.manual_seed(0)
    crf = CRF(1, ["O", "B-a", "I-a"]).requires_grad_(False)
    for parameter in crf.parameters():
        parameter.normal_()
    logits, gold = torch.randn(3, 2, 3), [(1, 2, 0), (0, 1)]

    def score(path, row):
        moves = sum((crf.between + crf.between_bars)[pair] for pair in itertools.pairwise(path))
        emitted = sum(logits[word, row, tag] for word, tag in enumerate(path))
        return (crf.first + crf.first_bars)[path[0]] + moves + emitted + crf.last[path[-1]]

    expected = sum(
        torch.stack([score(other, row) for other in itertools.product(range(3), repeat=len(path))]).logsumexp(0)
        - score(path, row)
        for row, path in enumerate(gold)
    )
    tags = torch.tensor([[1, 0], [2, 1], [0, -100]])
    torch.testing.assert_close(crf.loss(logits, tags, torch.zeros(2, dtype=torch.long)), expected)


def test_padding_changes_no_sentence():
    model = TaggerModel(random_tagger())
    network = StackPropagation.from_model(model)
    short, long = ((model.vocabulary.encode(random_words(count)), count) for count in (3, 8))
    for alone, beside in zip(network(stack_padded([short])), network(stack_padded([short, long])), strict=True):
        torch.testing.assert_close(alone[:, 0], beside[:3, 0])
