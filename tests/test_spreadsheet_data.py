import pytest

from runtime import DataError

from .reading import load, shown

CLEAN = 'text,intent,room\n"Café on, please",on,café\nto [5](level),dim,\n'
EXPECTED = [("Café on, please", "on", {"room": "Café"}), ("to 5", "dim", {"level": "5"})]


@pytest.mark.parametrize(
    "file",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\ntext;intent;room\nCafé on, please;on;café\nto [5](level);dim\n",
        "Room\tIntent Name\tSentences\ncafé\ton\tCafé on, please\n\tdim\tto [5](level)\n",
        'My commands, v2\n\n"TEXT", "INTENT", "ROOM",\n,,\n"Café on, please", on , café,\n\nto [5](level),dim,,\n',
    ],
)
def test_as_spreadsheets_save_it(tmp_path, file):
    assert shown(load(tmp_path, {"data.csv": file}).train) == EXPECTED


def test_splits_case_and_other_columns(tmp_path, capsys):
    file = "id,text,label,split\n1,a,on,train\n2,b,on,\n3,c,On,Dev\n4,d,on,test\n"
    dataset = load(tmp_path, {"data.csv": file})
    assert (shown(dataset.train), shown(dataset.dev)) == ([("a", "on", {}), ("b", "on", {})], [("c", "on", {})])
    notes = capsys.readouterr().err
    assert "left out the column 'id'" in notes
    assert "read the intent 'On' as 'on'" in notes


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("lights on,on\n", ": found no header row"),
        ("Title\ntext,intent\na,on\nb,\n", ", line 4: the row has no intent"),
        ("text,intent\non, please,on\n", ", line 2: 3 cells under 2 headings"),
        ('text,intent\na,on\n"b,on\nc,on\n', ", line 3: a cell's quotes don't pair up"),
        ("text,intent,split\na,on,holdout\n", ", line 2: found the split 'holdout'"),
        (CLEAN + "hall on,on,hall\nattic on,on,hall\n", ", line 5: the room 'hall' occurs nowhere"),
        (CLEAN + "hall to hall,on,hall\n", ", line 4: the room 'hall' occurs more than once"),
        (CLEAN.encode("cp1252"), ", line 2: not UTF-8"),
    ],
)
def test_a_mistake_names_file_line_and_cause(tmp_path, file, message):
    with pytest.raises(DataError, match=f"data.csv{message}"):
        load(tmp_path, {"data.csv": file})
