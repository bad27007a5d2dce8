import pytest

from runtime.values.number_spans import whole_number

OPENS = [None, "level", None, "other"]
TAGS = {"": 0, "B": 1, "I": 2, "X": 3}


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("to - 18/B degrees/I", "- 18 degrees"),
        ("to minus twenty five/B", "minus twenty five"),
        ("to forty/B five now", "forty five"),
        ("to 7/B point 5/B degrees/I", "7 point 5 degrees"),
        ("to seven point two five/B", "seven point two five"),
        ("to two hundred/B and five", "two hundred and five"),
        ("serial four one/B oh/I oh seven/B two/I nine please", "four one oh oh seven two nine"),
        ("ten minus five/B", "five"),
        ("lamp two five/B percent/I", "five percent"),
        ("bedroom twenty/X five/B percent/I", "five percent"),
        ("five/B and six", "five"),
        ("the point five/B point out", "five"),
    ],
)
def test_a_slot_holds_the_whole_of_its_number(tagged, expected):
    keys, tags = zip(*((word.partition("/")[0], TAGS[word.partition("/")[2]]) for word in tagged.split()), strict=True)
    first = tags.index(TAGS["B"])
    after = next((at for at in range(first + 1, len(tags)) if tags[at] != TAGS["I"]), len(tags))
    assert " ".join(keys[slice(*whole_number(keys, tags, OPENS, first, after))]) == expected
