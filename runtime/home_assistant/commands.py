"""One reading of a sentence, through the tagger and the templates, to a command."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..family import Parser
from ..results import Command, Resolver, Result, Slot
from ..text import word_spans
from .fit import Fitter
from .grammar import AREA, NAME, NO_DOMAIN, Grammar, list_of, slot_of, tag_of
from .home import Mention, Reading
from .slot_lists import ListReader
from .wording import ARTICLES, Word, as_seen, stand_in

_AS_HEARD = Resolver()


class Attempt(NamedTuple):
    tagged: Result
    command: Command | None = None  # without the speaker's area
    here: bool = False
    distance: float = float("inf")
    has_verb: bool = False  # it is more than a bare name


class _Token(NamedTuple):
    """One of the tagger's words."""

    seen: str
    words: list[Word]
    mention: Mention | None = None


class CommandReader:
    def __init__(self, grammar: Grammar, tagger: Parser) -> None:
        self._grammar, self._tagger, self._fitter = grammar, tagger, Fitter(grammar)
        self.vocabulary = frozenset(grammar.vocabulary)

    def attempt(
        self, text: str, words: list[Word], reading: Reading, allowed: bytes, lists: Mapping[str, ListReader]
    ) -> Attempt:
        tokens = self._tokens(words, reading)
        tagged = self._tagger.parse(" ".join(token.seen for token in tokens), (), allowed, _AS_HEARD)
        if len(tagged.commands) != 1:
            return Attempt(tagged)
        slots, references, outside = [], [], dict(enumerate(tokens))
        spans = word_spans(tagged.text) if tagged.slots else []
        for slot in tagged.slots:
            inside = [outside.pop(index) for index, (start, end) in enumerate(spans) if _within(start, end, slot)]
            reference = f"{list_of(slot.name)}:{slot_of(slot.name)}"
            if (value := self._value(text, reference, inside, lists)) is None:
                return Attempt(tagged)
            start, end = inside[0].words[0].start, inside[-1].words[-1].end
            slots.append(Slot(slot_of(reference), value, text[start:end], start, end, slot.confidence))
            references.append(reference)
        if any(token.mention for token in outside.values()) or _ends_early(tokens, outside):
            return Attempt(tagged)

        said = [token.words[0].spelling for token in outside.values()]
        entities = [mention.named for mention in reading if mention.named.list == NAME]
        domain = self._known_domain(entities[0].domain) if entities else None
        label = tagged.commands[0].intent
        fit, has_verb = (
            self._fitter.fit(label, tuple(sorted(references)), domain, said),
            self._fitter.is_meaningful(said),
        )
        if fit is None or not (has_verb or all(mention.exact for mention in reading)):
            return Attempt(tagged)
        meaning = self._grammar.meanings[label]
        implied = {"domain": entities[0].domain, **meaning.fixed} if entities and entities[0].shared else meaning.fixed
        slots = [slot for slot in slots if not slot.name.startswith("@")]
        heard = {slot.name for slot in slots}
        slots += [implied_slot(name, value) for name, value in implied.items() if name not in heard]
        command = Command(meaning.intent, tagged.confidence, tuple(slots))
        return Attempt(tagged, command, fit.form.here and AREA not in heard, fit.distance, has_verb)

    def _tokens(self, words: list[Word], reading: Reading) -> list[_Token]:
        tokens = [_Token(as_seen(word.spelling, self.vocabulary), [word]) for word in words]
        for mention in reversed(reading):
            kind = tag_of(mention.named.list, self._known_domain(mention.named.domain))
            tokens[mention.first : mention.after] = [
                _Token(stand_in(kind), words[mention.first : mention.after], mention)
            ]
        return tokens

    def _value(self, text: str, reference: str, tokens: list[_Token], lists: Mapping[str, ListReader]) -> Any:
        name, mentions = list_of(reference), [token.mention for token in tokens if token.mention]
        if mentions:
            return mentions[0].named.value if len(tokens) == 1 and mentions[0].named.list == name else None
        return lists[name].value(text, [token.words[0] for token in tokens]) if tokens and name in lists else None

    def _known_domain(self, domain: str) -> str:
        return domain if domain in self._grammar.domains else NO_DOMAIN


def implied_slot(name: str, value: Any) -> Slot:
    return Slot(name, value, None, None, None, 1.0)


def _within(start: int, end: int, slot: Slot) -> bool:
    return (slot.start or 0) <= start and end <= (slot.end or 0)


def _ends_early(tokens: list[_Token], outside: Mapping[int, _Token]) -> bool:
    """As in `turn off the lights in the`."""
    return len(tokens) - 1 in outside and tokens[-1].seen in ARTICLES
