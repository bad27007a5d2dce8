"""The tagger's logic around the network: known values, clauses, doubts, calibration, and the CRF."""

import itertools

import numpy as np
import pytest
import torch

from runtime.tagger.calibration import Calibration
from runtime.tagger.clauses import LONGEST_COMMAND, ClauseFinder, Signs, runs
from runtime.tagger.model import TaggerModel
from runtime.tagger.names import Names, phrases_of
from training.data.examples import Example, Span
from training.models.crf import CRF
from training.models.stack_propagation import StackPropagation
from training.tagger.compounds import Cutter, first_words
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
        ("aaabb", [(0, "a"), (3, "b")]),
        ("aaa-bb", [(0, "a"), (4, "b")]),
        ("aabaa", [(0, "a")]),
        ("baaab", [(1, "a")]),
        ("---", []),
    ],
)
def test_runs_of_votes_ignore_slips(votes, expected):
    assert runs(votes, "-") == expected


def commands_in(text, votes, sure=1.0, values=(), complete=0.9):
    """Each part, parsed alone, keeps its words' votes. Intent 2 is none."""
    keys, votes, parsed = text.split(), list(map(int, votes)), []
    tags = [int(key in values) for key in keys]

    def tagging(start, stop):
        parsed.append(stop - start)
        return votes[start], [sure] * 3, tags[start:stop], [], complete, votes[start:stop]

    signs = Signs({"and", "then"}, {"play", "dim"}, no_intent=2)
    found = ClauseFinder(signs, keys, tagging(0, len(keys)), lambda spans: [tagging(*span) for span in spans]).find()
    return [" ".join(keys[start : start + len(part[2])]) for start, part in found], sum(parsed)


@pytest.mark.parametrize(
    ("text", "votes", "sure", "expected"),
    [
        ("stop and then dim it", "02211", 0.6, ["stop", "dim it"]),
        ("stop and then dim it", "02211", 0.2, ["stop and then dim it"]),
        ("start jazz and play soul", "00000", 0.99, ["start jazz", "play soul"]),
        ("start jazz and play soul", "00000", 0.6, ["start jazz and play soul"]),
        ("play jazz and some soul", "00000", 0.99, ["play jazz and some soul"]),
        ("play jazz dim the hall", "00111", 0.99, ["play jazz", "dim the hall"]),
        ("play jazz dim the hall", "00111", 0.6, ["play jazz dim the hall"]),
        ("and play jazz then", "2002", 0.99, ["and play jazz then"]),
    ],
)
def test_a_weaker_sign_of_a_cut_needs_surer_commands(text, votes, sure, expected):
    assert commands_in(text, votes, sure)[0] == expected


def test_words_that_lead_on_are_no_command_unless_the_votes_say_so():
    text = "open radio and play jazz"
    assert commands_in(text, "00000", complete=0.1)[0] == [text]
    assert commands_in(text, "00200", complete=0.1)[0] == ["open radio", "play jazz"]


def test_a_value_is_not_cut_at_its_joiner():
    assert commands_in("buy plug and play cables", "00000", values=["plug", "and", "play"])[0] == [
        "buy plug and play cables"
    ]


def test_a_long_text_is_not_parsed_again_at_each_joiner():
    repeats = 10 * LONGEST_COMMAND
    assert commands_in("play jazz and " * repeats, "002" * repeats, sure=0.1)[1] < 4 * 3 * repeats


def test_first_words_are_those_that_mostly_start_a_command():
    texts = ["play the news", "play the blues", "the news", "please play the radio", "read the news"]
    assert "play" in (found := first_words([sentence(text, "media") for text in texts]))
    assert not {"the", "news"} & set(found)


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
