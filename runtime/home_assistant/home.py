"""A home's names, and the ways to read a sentence as holding them."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ..errors import InputError
from ..values.listing import Listing
from .grammar import NAME, NO_DOMAIN
from .wording import ARTICLES, spellings

MAX_READINGS = 12
LONGEST_NAME = 12  # words
LONGEST_CORRECTED = 32  # words of a sentence in which misheard names are sought

_DOMAIN_OR_ENTITY_ID = re.compile(r"[a-z][a-z0-9_]*(\.\w+)?")


class Named(NamedTuple):
    """One thing that a name stands for."""

    list: str
    value: Any
    domain: str = NO_DOMAIN
    shared: bool = False  # the value alone does not tell it from an entity of another domain


class Mention(NamedTuple):
    first: int  # word
    after: int
    named: Named
    letters: int  # of the listed name
    exact: bool


Reading = tuple[Mention, ...]
Entries = list[tuple[str, Named]]  # by spoken form


def entity_entries(entities: Mapping[str, Any], domain_needed: bool) -> Entries:
    """Each name maps to a domain, an entity id, or a list of them."""
    entries = []
    for name, given in entities.items():
        if given is name and not domain_needed:
            entries.append((name, Named(NAME, name)))
            continue
        by_domain: dict[str, list[str]] = {}
        for item in given if isinstance(given, list | tuple) and given else [given]:
            if item is name or not isinstance(item, str) or not _DOMAIN_OR_ENTITY_ID.fullmatch(item):
                found = "nothing" if item is name else f"{item!r:.80}"
                raise InputError(
                    f"The name {name!r} maps to {found}; expected its domain, such as light, "
                    "or its entity id, such as light.hall."
                )
            by_domain.setdefault(item.partition(".")[0], []).append(item)
        for domain, (item, *others) in by_domain.items():
            by_id = "." in item and not others
            entries.append((name, Named(NAME, item if by_id else name, domain, len(by_domain) > 1 and not by_id)))
    return entries


class Home:
    """Never changed once made."""

    def __init__(self, entries: Entries, language: str) -> None:
        self._named: dict[str, list[Named]] = {}  # by the name's letters, so that `bed room` is `bedroom`
        self._words: dict[str, list[str]] = {}
        for spoken, named in entries:
            words = spellings(spoken)
            self._named.setdefault(key := "".join(words), []).append(named)
            self._words[key] = words
        self._longest = min(LONGEST_NAME, 1 + max(map(len, self._words.values()), default=0))
        # A slip leaves one end of a name as it was, so only the names that share an end need be searched.
        by_end: dict[str, dict[str, str]] = {}
        for key, words in self._words.items():
            for end in _ends(key):
                by_end.setdefault(end, {})[" ".join(words)] = key
        self._listings = {end: Listing(names, language) for end, names in by_end.items()}

    def readings(self, words: Sequence[str], literals: Container[str], vocabulary: Container[str]) -> list[Reading]:
        """Most letters in names first, and last the reading with no name.

        `literals` are the words of templates; `vocabulary` adds those of numbers.
        """
        mentions = [
            mention
            for first, after in self._windows(len(words))
            for mention in self._mentions("".join(words[first:after]), first, after, exact=True)
        ]
        if len(words) <= LONGEST_CORRECTED:
            mentions += self._inexact(words, mentions, literals, vocabulary)
        readings: list[Reading] = [()]
        for mention in sorted(mentions, key=lambda mention: mention.first):
            longer = [(*reading, mention) for reading in readings if not reading or reading[-1].after <= mention.first]
            readings = [*sorted(readings[:-1] + longer, key=_preference)[: MAX_READINGS - 1], ()]
        return readings

    def _inexact(
        self, words: Sequence[str], exact: list[Mention], literals: Container[str], vocabulary: Container[str]
    ) -> Iterator[Mention]:
        """Only around a word that nothing else explains, and only where one name is likely."""
        named = {position for mention in exact for position in range(mention.first, mention.after)}
        unexplained = {position for position, word in enumerate(words) if word not in literals} - named
        for first, after in self._windows(len(words)) if unexplained and self._named else ():
            odd = [words[position] for position in range(first, after) if position in unexplained]
            if not odd or words[first] in ARTICLES:
                continue
            text = " ".join(words[first:after])
            listings = [self._listings[end] for end in _ends(text.replace(" ", "")) if end in self._listings]
            keys = same = {listing.values[form] for listing in listings for form in listing.same(text)}
            if not same and not all(word in vocabulary or word[0].isdigit() for word in odd):
                keys = {listing.values[form] for listing in listings for form in listing.near(text)}
                keys |= self._shortened.get(text, set())
            if len(keys) == 1:
                yield from self._mentions(keys.pop(), first, after, exact=keys is same)

    @cached_property
    def _shortened(self) -> dict[str, set[str]]:
        """Names with one word lost. A number or a short label is what tells a name from its neighbours."""
        shortened: dict[str, set[str]] = {}
        for key, words in self._words.items():
            for position, word in enumerate(words[:LONGEST_NAME]):
                if len(word) > 2 and word.isalpha():
                    shortened.setdefault(" ".join(words[:position] + words[position + 1 :]), set()).add(key)
        return shortened

    def _windows(self, words: int) -> Iterator[tuple[int, int]]:
        for first in range(words):
            for after in range(first + 1, min(words, first + self._longest) + 1):
                yield first, after

    def _mentions(self, key: str, first: int, after: int, exact: bool) -> list[Mention]:
        return [Mention(first, after, named, len(key), exact) for named in self._named.get(key, ())]


def _ends(letters: str) -> tuple[str, str]:
    return f"{letters[:2]}-", f"-{letters[-2:]}"


def _preference(reading: Reading) -> tuple[int, ...]:
    letters = inexact = entities = words = 0
    for mention in reading:
        letters += mention.letters
        inexact += not mention.exact
        entities += mention.named.list == NAME
        words += mention.after - mention.first
    return -letters, inexact, len(reading), -entities, words
