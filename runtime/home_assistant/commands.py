"""One reading of a sentence, through the tagger and the templates, to a command."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..family import Parser
from ..results import Command, Resolver, Result, Slot
from ..text import word_spans
from .fit import Fitter, Said
from .grammar import AREA, NAME, NO_DOMAIN, Grammar, list_of, slot_of, tag_of
from .home import Mention, Reading
from .slot_lists import ListReader
from .wording import ARTICLES, Asides, Reach, Word, as_seen, stand_in

_AS_HEARD = Resolver()


class Attempt(NamedTuple):
    tagged: Result
    command: Command | None = None  # without the speaker's area
    reach: Reach | None = None
    distance: float = float("inf")
    has_verb: bool = False  # it is more than a bare name


class _Token(NamedTuple):
    """One of the tagger's words."""

    seen: str
    words: list[Word]
    mention: Mention | None = None


class _Stretch(NamedTuple):
    """The tokens of one slot."""

    reference: str
    first: int
    after: int
    confidence: float


class CommandReader:
    def __init__(self, grammar: Grammar, tagger: Parser, asides: Asides) -> None:
        self._grammar, self._tagger, self._asides = grammar, tagger, asides
        self._fitter = Fitter(grammar, asides)
        self._wildcards = {name for name, item in grammar.lists.items() if item.kind == "wildcard"}
        self.vocabulary = frozenset(grammar.vocabulary)

    def attempt(
        self, text: str, words: list[Word], reading: Reading, allowed: bytes, lists: Mapping[str, ListReader]
    ) -> Attempt:
        tokens = self._tokens(words, reading)
        tagged = self._tagger.parse(" ".join(token.seen for token in tokens), (), allowed, _AS_HEARD)
        if len(tagged.commands) != 1:
            return Attempt(tagged)
        stretches = self._stretches(tagged)
        said = self._said(tagged.commands[0].intent, tokens, stretches)
        if said is None or (fit := self._fitter.fit(said)) is None:
            return Attempt(tagged)
        slots = [_slot(text, tokens[stretch.first : stretch.after], stretch, lists) for stretch in stretches]
        has_verb = bool(self._asides.meaningful(said.words))
        if any(slot.value is None for slot in slots) or not (has_verb or all(mention.exact for mention in reading)):
            return Attempt(tagged)

        meaning = self._grammar.meanings[said.label]
        shared = [("domain", mention.named.domain) for mention in reading if mention.named.shared]
        slots = [slot for slot in slots if not slot.name.startswith("@")]
        heard = {slot.name for slot in slots}
        slots += [implied_slot(*item) for item in {**dict(shared), **meaning.fixed}.items() if item[0] not in heard]
        command = Command(meaning.intent, tagged.confidence, tuple(slots))
        return Attempt(tagged, command, None if AREA in heard else fit.reach, fit.distance, has_verb)

    def _tokens(self, words: list[Word], reading: Reading) -> list[_Token]:
        tokens = [_Token(as_seen(word.spelling, self.vocabulary), [word]) for word in words]
        for mention in reversed(reading):
            seen = stand_in(tag_of(mention.named.list, self._known_domain(mention.named.domain)))
            tokens[mention.first : mention.after] = [_Token(seen, words[mention.first : mention.after], mention)]
        return tokens

    def _stretches(self, tagged: Result) -> list[_Stretch]:
        """The tagger may take `salt and pepper` for two values, where a template has room for one."""
        starts = [start for start, _ in word_spans(tagged.text)]
        stretches: list[_Stretch] = []
        for slot in tagged.slots:
            reference = f"{list_of(slot.name)}:{slot_of(slot.name)}"
            first, after = (sum(start < (edge or 0) for start in starts) for edge in (slot.start, slot.end))
            if stretches and stretches[-1].reference == reference and list_of(reference) in self._wildcards:
                first = stretches.pop().first
            stretches.append(_Stretch(reference, first, after, slot.confidence))
        return stretches

    def _said(self, label: str, tokens: list[_Token], stretches: list[_Stretch]) -> Said | None:
        """None if a name has no slot, or the sentence breaks off, as in `turn off the lights in the`."""
        outside, leads, position = list[_Token](), set[str](), 0
        for reference, first, after, _ in stretches:
            if first == after or list_of(reference) not in self._grammar.lists:
                return None
            outside, position = outside + tokens[position:first], after
            if list_of(reference) in self._wildcards:
                leads.add(self._asides.lead([token.words[0].spelling for token in outside]))
        outside += tokens[position:]
        if any(token.mention for token in outside) or (tokens[position:] and tokens[-1].seen in ARTICLES):
            return None
        entities = [token.mention.named for token in tokens if token.mention and token.mention.named.list == NAME]
        return Said(
            label,
            tuple(sorted(stretch.reference for stretch in stretches)),
            self._known_domain(entities[0].domain) if entities else None,
            [token.words[0].spelling for token in outside],
            frozenset(leads),
        )

    def _known_domain(self, domain: str) -> str:
        return domain if domain in self._grammar.domains else NO_DOMAIN


def implied_slot(name: str, value: Any) -> Slot:
    return Slot(name, value, None, None, None, 1.0)


def _slot(text: str, tokens: list[_Token], stretch: _Stretch, lists: Mapping[str, ListReader]) -> Slot:
    """Its value is None if the words are not of its list."""
    name, value = list_of(stretch.reference), None
    if mentions := [token.mention for token in tokens if token.mention]:
        value = mentions[0].named.value if len(tokens) == 1 and mentions[0].named.list == name else None
    elif name in lists:
        value = lists[name].value(text, [token.words[0] for token in tokens])
    start, end = tokens[0].words[0].start, tokens[-1].words[-1].end
    return Slot(slot_of(stretch.reference), value, text[start:end], start, end, stretch.confidence)
