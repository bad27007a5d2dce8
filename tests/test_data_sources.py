"""The research formats, the splits of a folder, and the limits on any file."""

import contextlib
import gzip
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from runtime import DataError, documents
from training.data import load_for_scoring, load_for_training
from training.slot_values import values_of

from .reading import load, shown, write


def bio(words="play hey jude", tags="O B-song I-song", label="play"):
    return {"seq.in": f"stop\n{words}\n", "seq.out": f"O\n{tags}\n", "label": f"stop\n{label}\n"}


def jsonl(*rows):
    return "".join(json.dumps({"intent": "wake", "annot_utt": "at [time : six]"} | row) + "\n" for row in rows)


def csv(*texts):
    return "text,intent\n" + "".join(f"{text},x\n" for text in texts)


def test_bio(tmp_path):
    files = bio("play  hey jude ", "O I-song I-song", "play#like")
    files["label.gz"] = gzip.compress(files.pop("label").encode())
    assert shown(load(tmp_path, files).train)[1] == ("play hey jude", "play#like", {"song": "hey jude"})


def test_massive_spans_follow_the_spoken_text(tmp_path):
    row = {"annot_utt": "[date : 星期五] 早上 [time : 九点]", "utt": "星期五早上九点", "locale": "zh-CN"}
    dataset = load(tmp_path, {"a.jsonl": jsonl(row)})
    assert shown(dataset.train) == [("星期五早上九点", "wake", {"date": "星期五", "time": "九点"})]
    assert dataset.language == "zh"


def test_massive_rows_name_their_split(tmp_path):
    rows = [{"partition": split, "intent": split} for split in ("train", "dev", "test")]
    dataset = load(tmp_path, {"en-US.jsonl": jsonl(*rows)})
    assert [example.intent for example in dataset.train + dataset.dev] == ["train", "dev"]
    assert [example.intent for example in load_for_scoring(tmp_path)[1]] == ["test"]


def test_clinc(tmp_path):
    lists = {"train": [["a", "x"]], "oos_train": [["b", "oos"]], "val": [["c", "x"]], "oos_test": [["d", "oos"]]}
    dataset = load(tmp_path, {"data_full.json": json.dumps(lists)})
    assert (shown(dataset.train), shown(dataset.dev)) == ([("a", "x", {}), ("b", None, {})], [("c", "x", {})])
    assert shown(load_for_scoring(tmp_path)[1]) == [("d", None, {})]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (bio(tags="O B-song"), "seq.out, line 2: 2 tags for the 3 words"),
        (bio(tags="O X-song O"), "seq.out, line 2: found the tag 'X-song'"),
        (bio(label=""), "label, line 2: empty or missing"),
        ({"seq.in": "a\n"}, "lacks seq.out and label"),
        ({"a.jsonl": jsonl({}) + "{\n"}, "a.jsonl, line 2: not valid JSON"),
        ({"a.jsonl": jsonl({}, {"intent": None})}, "a.jsonl, line 2: found the keys"),
        ({"a.jsonl": jsonl({"annot_utt": "at [six]"})}, "a.jsonl, line 1: a bracket"),
        ({"a.jsonl": jsonl({"utt": "at ten"})}, "a.jsonl, line 1: .* Make them agree"),
        ({"a.jsonl": jsonl({"partition": "spare"})}, "a.jsonl, line 1: found the split 'spare'"),
        ({"a.json": '{"train": [["a"]]}'}, "a.json, item 1 of 'train'"),
        ({"a.csv.gz": b"not gzip"}, "Can't read .*a.csv.gz"),
        ({"a.xlsx": b"PK"}, "Found no training examples .*a.xlsx"),
        ({"a.yml": "nlu: " + "[" * 100}, "a.yml, line 1: nested more than 50 levels"),
        ({"a.json": "[" * 1_000_000}, "a.json nests too deeply"),
        ({"a.yml": "a: &a [*a]"}, "a.yml, line 1: .* refers to nothing"),
        (
            {"a.yml": "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))},
            "its aliases stand for more than",
        ),
    ],
)
def test_a_mistake_names_its_place(tmp_path, files, message):
    with pytest.raises(DataError, match=message):
        load(tmp_path, files)


def test_a_file_is_refused_by_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MAX_FILE_BYTES", 1 << 20)
    with pytest.raises(DataError, match="more than 1 MiB"):
        load(tmp_path, {"a.csv.gz": gzip.compress(bytes(2 << 20))})


def test_splits_come_from_names(tmp_path):
    files = {"train/a.csv": csv("a"), "test_drive.csv": csv("b"), "Valid.csv": csv("c"), "test_data.csv": csv("d")}
    dataset = load(tmp_path, files | {"originals/all.csv": csv("a", "d")})
    assert ({example.text for example in dataset.train}, shown(dataset.dev)) == ({"a", "b"}, [("c", "x", {})])
    assert load_for_scoring(tmp_path) == ("test", [("d", "x", ())])
    assert load_for_scoring(tmp_path / "originals")[0] == "all"


def test_a_link_to_a_folder_above_is_read_once(tmp_path):
    (tmp_path / "again").symlink_to(tmp_path)
    assert len(load(tmp_path, {"a.csv": csv("a")}).train) == 1


SAMPLES = {
    "rasa.yml": "slot_types: {a: date}\nentities: [a]\nnlu:\n"
    '- intent: i\n  examples: |\n    - x [y](a:b) [z]{"entity": "c"}\n'
    "- regex: a\n  examples: |\n    - [a-c]+\n- synonym: b\n  examples: [y]\n",
    "snips.yml": "type: intent\nname: i\nslots: [{name: a, entity: e}]\nutterances:\n- x [a] [b:e](y)\n"
    "---\ntype: entity\nname: e\nvalues: [v, [w, u]]\n",
    "snips.json": '{"intents": {"i": {"utterances": [{"data": [{"text": "x", "entity": "e", "slot_name": "a"}]}]}},'
    '"entities": {"e": {"data": [{"value": "v", "synonyms": ["w"]}]}}}',
    "sheet.csv": 'text,intent,a\n"x, y",i,y\n[z](b),j,\n',
    "massive.jsonl": jsonl({"utt": "atsix"}),
}
DAMAGE = st.tuples(st.integers(0, 999), st.integers(0, 8), st.text("[](){}:,-\"'\n #&*|~1a\0é", max_size=3))


@pytest.mark.parametrize("name", SAMPLES)
@settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))
@given(damages=st.lists(DAMAGE, min_size=1, max_size=3))
def test_a_damaged_file_is_refused_or_gives_sound_examples(tmp_path, name, damages):
    text = SAMPLES[name]
    for position, length, inserted in damages:
        position %= len(text)
        text = text[:position] + inserted + text[position + length :]
    with contextlib.suppress(DataError):
        dataset = load_for_training([write(tmp_path, {name: text.encode()})])
        assert all(0 <= start < end <= len(text) for text, _, spans in dataset.train for _, start, end in spans)
        assert values_of(dataset).slots.keys() == dataset.slots.keys()


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("atis", (4478, 500, 893)), ("massive/zh-CN", (11514, 2033, 2974)), ("clinc150", (15100, 3100, 5500))],
)
def test_public_sets(public_data, name, sizes):
    dataset = load_for_training([public_data(name)])
    assert (len(dataset.train), len(dataset.dev), len(load_for_scoring(public_data(name))[1])) == sizes
