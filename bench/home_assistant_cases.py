"""Home Assistant's English test sentences, and what speakers and recognisers make of them."""

import random
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

SPEAKERS_ROOM = "Speaker's Room"
FILLERS = ("uh", "um", "er", "hmm", "you know", "like", "well", "so", "just", "okay")
_SOUND_ALIKE = ("aeiou", "bp", "dt", "gk", "ck", "sz", "fv", "mn", "lr")


class Home(NamedTuple):
    entities: tuple[tuple[str, str], ...]  # (name, domain)
    areas: tuple[str, ...]
    floors: tuple[str, ...]


class Case(NamedTuple):
    text: str
    intent: str
    slots: dict[str, list[Any]]  # the values that count as right
    home: Home


def read_cases(checkout: Path) -> Iterator[Case]:
    """As in the project's own runner: each file has its own names, and the index gives the implied slots."""
    index = yaml.safe_load((checkout / "intents.yaml").read_bytes())
    for path in sorted((checkout / "tests" / "en").glob("*/*.yaml")):
        intent, content = path.parent.name, yaml.safe_load(path.read_bytes())
        combination = index[intent]["slot_combinations"][path.stem]
        areas, floors = (tuple(item["name"] for item in content.get(key, ())) for key in ("areas", "floors"))
        home = Home(tuple((item["name"], item["domain"]) for item in content.get("entities", ())), areas, floors)
        implied = {"area": [SPEAKERS_ROOM]} if combination.get("context_area") else {}
        if domains := combination.get("inferred_domains"):
            implied["domain"] = [domain for group in domains.values() for domain in group]
        for test in content["tests"]:
            slots = {
                name: value if isinstance(value, list) else [value] for name, value in test.get("slots", {}).items()
            }
            yield from (Case(text, intent, implied | slots, home) for text in test["sentences"])


# Each takes a case and the words of its slots, and gives another text, or None where it does not apply.
Noise = Callable[[Case, Collection[str], random.Random], str | None]


def with_fillers(case: Case, slot_words: Collection[str], rng: random.Random) -> str:
    words = case.text.split()
    for _ in range(rng.choice((1, 2))):
        words.insert(rng.randint(0, len(words)), rng.choice(FILLERS))
    return " ".join(words)


def with_word_dropped(case: Case, slot_words: Collection[str], rng: random.Random) -> str | None:
    """A word outside the slots."""
    words = case.text.split()
    places = [place for place, word in enumerate(words) if set(re.findall(r"\w+", word.lower())).isdisjoint(slot_words)]
    if len(words) < 2 or not places:
        return None
    del words[rng.choice(places)]
    return " ".join(words)


def with_any_word_dropped(case: Case, slot_words: Collection[str], rng: random.Random) -> str | None:
    """A lost number or name can't be recovered, so here the best answer is often a refusal."""
    return with_word_dropped(case, (), rng)


def with_name_misheard(case: Case, slot_words: Collection[str], rng: random.Random) -> str | None:
    """One letter of an entity's, area's or floor's name is lost, doubled or replaced by one that sounds like it."""
    listed = {*(name for name, _ in case.home.entities), *case.home.areas, *case.home.floors}
    names = [value for slot in ("name", "area", "floor") for value in case.slots.get(slot, ()) if value in listed]
    matches = (re.search(rf"\b{re.escape(name)}\b", case.text, re.IGNORECASE) for name in names)
    places = [place for found in matches if found for place in range(*found.span()) if case.text[place].isalpha()]
    if not places:
        return None
    place = rng.choice(places)
    letter = case.text[place].lower()
    alike = [other for group in _SOUND_ALIKE if letter in group for other in group if other != letter]
    heard = rng.choice(alike) if alike and rng.random() < 0.6 else rng.choice(("", letter * 2))
    return case.text[:place] + heard + case.text[place + 1 :]


NOISES: dict[str, Noise] = {
    "as written": lambda case, slot_words, rng: case.text,
    "with fillers": with_fillers,
    "a word dropped, outside the slots": with_word_dropped,
    "any word dropped": with_any_word_dropped,
    "a name misheard": with_name_misheard,
}
