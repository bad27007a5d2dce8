"""Training sentences drawn from templates, in the words that the tagger will see."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from functools import cache

from hassil.expression import ListReference
from hassil.numbers import get_rbnf_engine

from runtime.errors import DataError
from runtime.home_assistant.grammar import NAME, NO_DOMAIN, Grammar, SlotList, tag_of
from runtime.home_assistant.wording import (
    ARTICLES,
    ASIDES,
    OPENINGS,
    SMALL_WORDS,
    STRANGER,
    as_seen,
    spellings,
    stand_in,
)

from .contents import Contents
from .examples import Example, Span
from .hassil_expressions import slot_name
from .hassil_grammar import Compiled, Source

FEWEST_FOR_A_LABEL, FEWEST_FOR_A_TEMPLATE, MOST_FOR_A_TEMPLATE, MOST_IN_ALL = 80, 6, 30, 40_000
# Shares of the sentences, and of the values of a list.
WITH_ASIDE, WITH_LOST_WORD, WITH_SMALL_WORD, MISHEARD = 0.2, 0.2, 0.08, 0.04
_COMMAND_SLOT = "conversation_command"  # Home Assistant's own: a command to run when a timer ends
_TYPE_OF_KIND = {"range": "number", "wildcard": "text"}

Unit = tuple[str | None, list[str]]  # a slot's tag and words, or None and one word


def add_samples(contents: Contents) -> None:
    """Turn `contents.hassil` into examples and `contents.grammar`."""
    if other := next((row for row in contents.rows if getattr(row.example, "intent", True)), None):
        raise DataError(f"{other.where}: a model takes Home Assistant templates or examples, not both. Use one kind.")
    compiled = Compiled(contents.hassil, contents)
    if not compiled.sources:
        return
    language, forms = contents.language or "en", list(compiled.forms())
    literals = {word for form in forms for word in form.words.split()}
    vocabulary = literals | SMALL_WORDS | {*spellings(" ".join([*ASIDES, *OPENINGS, *compiled.skip_words]))}
    for slot_list in compiled.lists.values():
        vocabulary |= _words_of(slot_list, language)
    skip_words = sorted(set(filter(None, compiled.skip_words)))
    grammar = Grammar(compiled.meanings, compiled.lists, forms, compiled.domains, sorted(vocabulary), skip_words)
    contents.grammar = grammar.stored()
    Sampler(compiled, grammar, sorted(literals), language).fill(contents)


class Sampler:
    def __init__(self, compiled: Compiled, grammar: Grammar, literals: Sequence[str], language: str) -> None:
        self._compiled, self._literals, self._language = compiled, literals or [STRANGER], language
        self._vocabulary = frozenset(grammar.vocabulary)
        self._asides = [phrase.split() for phrase in (*ASIDES, *OPENINGS, *grammar.skip_words)]
        self._commands = [source for source in compiled.sources if len(source.list_ids) < 2] or compiled.sources
        self._rng = random.Random(0)

    def fill(self, contents: Contents) -> None:
        """Where noise or free text makes a sentence that another intent has, the plain one stays."""
        sources = self._compiled.sources
        per_label = Counter(source.label for source in sources)
        counts = [_count(source, per_label[source.label]) for source in sources]
        scale = min(1.0, MOST_IN_ALL / sum(counts))
        plain, varied = list[tuple[Example, str]](), list[tuple[Example, str]]()
        for source, count in zip(sources, counts, strict=True):
            for index in range(math.ceil(count * scale)):
                if units := self._draw(source, contents):
                    noisy = self._with_noise(units, source) if index else units
                    example = _example(noisy, source.label)
                    is_plain = noisy == units and not source.has_free_text
                    (plain if is_plain else varied).append((example, source.template.where))
        labels = {example.text: example.intent for example, _ in plain}
        for example, where in plain + [
            row for row in varied if labels.setdefault(row[0].text, row[0].intent) == row[0].intent
        ]:
            contents.add(example, where)

    def _draw(self, source: Source, contents: Contents) -> list[Unit]:
        units: list[Unit] = []
        text = ""
        for piece in (*source.template.draw(self._rng), None):
            if isinstance(piece, str):
                text += piece
                continue
            units += [(None, [word]) for word in spellings(text)]
            text = ""
            if piece is not None:
                tag, slot_list, words = self._slot(source, piece)
                contents.declare(tag, _TYPE_OF_KIND.get(slot_list.kind, "list"), source.template.where)
                units.append((tag, words))
        return units

    def _slot(self, source: Source, reference: ListReference) -> tuple[str, SlotList, list[str]]:
        rng, name = self._rng, source.list_ids[reference.list_name]
        slot_list, tag = self._compiled.lists[name], f"{name}:{slot_name(reference)}"
        if slot_list.kind == "names":
            domains = self._compiled.domains_of(source) or [NO_DOMAIN, *self._compiled.domains]
            domain = rng.choice(domains) if name == NAME else NO_DOMAIN
            return tag_of(tag, domain), slot_list, [stand_in(tag_of(name, domain))]
        if slot_list.kind == "wildcard":
            is_command = rng.random() < (0.7 if reference.slot_name == _COMMAND_SLOT else 0.04)
            return tag, slot_list, self._command() if is_command else self._free_text()
        if slot_list.kind == "range":
            spoken = _spoken_number(slot_list, self._language, rng)
        elif rng.random() < MISHEARD:
            return tag, slot_list, [STRANGER] * rng.choice((1, 1, 2, 3))
        else:
            spoken = rng.choice(list(slot_list.values))
        return tag, slot_list, [as_seen(word, self._vocabulary) for word in spellings(spoken)]

    def _free_text(self) -> list[str]:
        """Mostly words that no template has, as in life."""
        rng, small = self._rng, sorted(SMALL_WORDS | {"on", "is"})
        words = [
            rng.choices((STRANGER, rng.choice(self._literals), as_seen("0", ())), (70, 27, 3))[0]
            for _ in range(rng.choice((1, 1, 1, 2, 2, 2, 3, 3, 4, 6)))
        ]
        words = [STRANGER if word in small else word for word in words]
        while len(words) > 1 and rng.random() < 0.35:
            position = rng.randrange(1, len(words))
            words[position:position] = [rng.choice(small), *["the"] * (rng.random() < 0.3)]
        return [rng.choice(sorted(ARTICLES)), *words] if rng.random() < 0.15 else words

    def _command(self) -> list[str]:
        """With its slots as free text."""
        rng = self._rng
        source = rng.choice(self._commands)
        text = "".join(piece if isinstance(piece, str) else " ǂ " for piece in source.template.draw(rng))
        return [as_seen(word, self._vocabulary) for word in spellings(text)] or [STRANGER]

    def _with_noise(self, units: list[Unit], source: Source) -> list[Unit]:
        rng, units = self._rng, list(units)
        losable = [
            index
            for index, (tag, words) in enumerate(units)
            if tag is None and (words[0] in SMALL_WORDS or not source.has_free_text)
        ]
        if len(units) > 2 and losable and rng.random() < WITH_LOST_WORD:
            del units[rng.choice(losable)]
        if rng.random() < WITH_SMALL_WORD and not source.has_free_text:  # beside free text, it would be part of it
            units.insert(rng.randrange(len(units)), (None, [rng.choice(sorted(SMALL_WORDS))]))
        while rng.random() < WITH_ASIDE:
            position = rng.choice((0, len(units), rng.randint(0, len(units))))
            units[position:position] = [(None, [word]) for word in rng.choice(self._asides)]
        return units


def _count(source: Source, templates_of_label: int) -> int:
    """More for a template with more wordings or more kinds of device, and for an intent with few templates."""
    variety = source.template.sentence_count() * len(source.domains or "1") ** 3
    share = math.ceil(FEWEST_FOR_A_LABEL * (3 if source.has_free_text else 1) / templates_of_label)
    if any(reference.slot_name == _COMMAND_SLOT for reference in source.template.references):
        return max(share, 2 * MOST_FOR_A_TEMPLATE)  # it must be told from every other command
    return max(FEWEST_FOR_A_TEMPLATE, share, min(MOST_FOR_A_TEMPLATE, round(1.6 * math.log2(variety))))


def _example(units: list[Unit], label: str) -> Example:
    text, spans = "", []
    for tag, words in units:
        text += " " * bool(text)
        start, text = len(text), text + " ".join(words)
        if tag:
            spans.append(Span(tag, start, len(text)))
    return Example(text, label, tuple(spans))


def _words_of(slot_list: SlotList, language: str) -> set[str]:
    spoken = list(slot_list.values) if slot_list.kind == "values" else []
    if slot_list.kind == "range":
        rng = random.Random(0)
        spoken = [_spoken_number(slot_list, language, rng) for _ in range(400)]
        spoken += [_in_words(number, language) for number in range(101) if slot_list.low <= number <= slot_list.high]
    return {word for word in spellings(" ".join(spoken)) if slot_list.kind == "values" or not word[0].isdigit()}


def _spoken_number(slot_list: SlotList, language: str, rng: random.Random) -> str:
    low, high = int(slot_list.low), int(slot_list.high)
    number = rng.randint(low, high)
    if rng.random() < 0.5:  # people like round and small numbers
        rounded = rng.choice((round(number, 1 - len(str(abs(number)))), low + number % 10, high))
        number = min(max(rounded, low), high)
    half = slot_list.fractions and rng.random() < 0.25
    if rng.random() < 0.55:
        return f"{number}{'.5' * half}"
    words = _in_words(number + 0.5 if half else number, language)
    if language == "en" and rng.random() < 0.3:
        return words.replace(" point five", " and a half").replace(
            "one hundred", "a hundred" if number < 200 else "one hundred"
        )
    return words


@cache
def _in_words(number: float, language: str) -> str:
    try:
        return str(get_rbnf_engine(language).format_number(number).text)
    except ValueError:  # a language whose numbers the library can't spell
        return str(number)
