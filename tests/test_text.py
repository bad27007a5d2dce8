"""The tokeniser and the vocabulary."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runtime import memo, text
from runtime.vocabulary import Vocabulary, piece_table


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Open, the Sunroof.", ["Open", "the", "Sunroof"]),
        (
            "don't wake me at 7:30, or 2.5 hours later",
            ["don't", "wake", "me", "at", "7:30", "or", "2.5", "hours", "later"],
        ),
        ("sci-fi at -5 and 40%", ["sci", "fi", "at", "-", "5", "and", "40", "%"]),
        ("gate12 mp3 r2d2", ["gate", "12", "mp3", "r2d2"]),
        ("🎂 order candles", ["order", "candles"]),
        ("九点叫醒我 ok", ["九", "点", "叫", "醒", "我", "ok"]),
        ("बत्ती बंद करो।", ["बत्ती", "बंद", "करो"]),
        ("cafe\u0301 straße", ["cafe\u0301", "straße"]),
        (" \t\n?!", []),
    ],
)
def test_words(sentence, expected):
    assert text.words(sentence) == expected


@settings(derandomize=True, max_examples=300)
@given(st.text(st.characters() | st.sampled_from("ab 1'.-,\ud800")))
def test_offsets_are_exact_for_any_string(sentence):
    assert "".join(text.split(sentence)) == sentence
    assert [sentence[start:end] for start, end in text.word_spans(sentence)] == text.words(sentence)


@settings(derandomize=True, max_examples=300)
@given(st.text(st.characters(codec="ascii")))
def test_ascii_text_splits_as_it_would_beside_another_script(sentence):
    assert text.words(sentence) == text.words(f"é, {sentence}")[1:]


def test_an_abbreviation_keeps_its_last_full_stop_and_a_word_does_not():
    assert text.span_end("at 5 p. m.", 3, 9) == 10
    assert text.span_end("the sunroof.", 4, 11) == 11


def test_a_word_is_spelled_with_its_longest_pieces():
    vocabulary = Vocabulary(["[UNK]", "play", "p", "##list", "##l", "cafe"])
    assert vocabulary.piece_ids("Playlist") == [1, 3]
    assert vocabulary.piece_ids("ＣＡＦÉ") == [5]
    assert vocabulary.piece_ids("plaz") == vocabulary.piece_ids("p" + "l" * 100) == [0]
    np.testing.assert_array_equal(piece_table(vocabulary.encode(["playlist", "cafe"]), 2), [[1, 3], [5, -1]])


def test_the_memory_of_words_is_bounded(monkeypatch):
    monkeypatch.setattr(memo, "REMEMBERED_WORDS", 10)
    remembered = memo.remembering(str.upper)
    assert [remembered(f"w{number}") for number in range(25)] == [f"W{number}" for number in range(25)]
    remembered(long_word := "x" * 1000)
    assert len(remembered.__self__) <= 10
    assert long_word not in remembered.__self__
