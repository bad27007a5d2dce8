"""YAML and JSON files, whose format shows only once they are loaded."""

from pathlib import Path
from typing import Any

from runtime.documents import read_json, read_yaml

from . import clinc, hassil_files, rasa, snips_json, snips_yaml
from .contents import Contents
from .files import plain_name


def recognises(path: Path) -> bool:
    return path.is_file() and plain_name(path).endswith((".yml", ".yaml", ".json"))


def read(path: Path) -> Contents:
    formats: tuple[Any, ...]
    if plain_name(path).endswith(".json"):
        loaded, formats, expected = read_json(path), (clinc, snips_json), "a Snips data set or CLINC's lists"
    else:
        loaded, formats = read_yaml(path), (snips_yaml, hassil_files, rasa)
        expected = "Rasa's `nlu`, Snips' `type: intent` or Home Assistant's `intents`"
    for reader in formats:
        if reader.recognises(loaded):
            contents: Contents = reader.read(loaded, path)
            return contents
    return Contents(notes=[f"{path}: left out, as it does not hold {expected}."])
