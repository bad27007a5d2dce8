"""Walks over templates that hassil has parsed. Their cost follows its length, as its sentences may be billions."""

import math
import random
from collections.abc import Iterator, Mapping

from hassil import parse_sentence
from hassil.expression import (
    Alternative,
    Expression,
    Group,
    ListReference,
    Permutation,
    RuleReference,
    Sentence,
    TextChunk,
)
from hassil.parser import ParseError
from hassil.sample import sample_sentence

from runtime.errors import DataError
from runtime.home_assistant.wording import heard_words

MAX_TEMPLATE_LENGTH = 5_000
MAX_PARTS = 10_000  # of a template, with its rules written out
MAX_DEPTH = 100
MAX_SLOT_CHOICES = 256
MAX_WORD_FORMS = 2_000


def parse(template: object, where: str) -> Sentence:
    if not isinstance(template, str) or not template.strip():
        raise DataError(f"{where}: expected a template, found {template!r:.60}. Put quotes around it.")
    if len(template) > MAX_TEMPLATE_LENGTH:
        raise DataError(f"{where}: a template has at most {MAX_TEMPLATE_LENGTH:,} characters. Use a list.")
    try:
        return parse_sentence(template)
    except (ParseError, AssertionError, RecursionError, ValueError) as error:
        raise DataError(f"{where}: can't read {template!r:.80} ({error!s:.80}). Check its brackets.") from None


class Template:
    """A parsed template and the rules that it may use, within the limits."""

    def __init__(self, sentence: Sentence, rules: Mapping[str, Sentence], where: str) -> None:
        self._sentence, self._rules, self.where = sentence, rules, where
        self.references: list[ListReference] = []
        self._parts = 0
        self._check(sentence.expression, 0)

    def draw(self, rng: random.Random) -> list[str | ListReference]:
        """One of its sentences, as pieces of text and lists."""
        return list(self._draw(self._sentence.expression, rng))

    def sentence_count(self) -> int:
        """With each list counted as one value."""
        return self._count(self._sentence.expression)

    def sentences(self, limit: int) -> list[str]:
        if self.references or self.sentence_count() > limit:
            raise DataError(f"{self.where}: a list's value has at most {limit:,} spoken forms, and no list of its own.")
        return [" ".join(text.split()) for text in sample_sentence(self._sentence, expansion_rules=dict(self._rules))]

    def words(self) -> set[str]:
        words: set[str] = set()
        words |= self._spell(self._sentence.expression, {""}, words)
        return {word.spelling for text in words for word in heard_words(text)}

    def needs(self) -> list[list[str]]:
        """Each sentence holds a fragment of each."""
        clauses = self._sentence.get_required_clauses(dict(self._rules))
        spelled = (
            sorted({" ".join(word.spelling for word in heard_words(part)) for part in clause}) for clause in clauses
        )
        return sorted(clause for clause in spelled if all(clause))

    def slot_choices(self) -> set[tuple[tuple[str, str], ...]]:
        """Each set of (list, slot) pairs that a sentence can hold."""
        return self._choices(self._sentence.expression)

    def _check(self, expression: Expression, depth: int) -> None:
        self._parts += 1
        if depth > MAX_DEPTH:
            raise DataError(f"{self.where}: nested over {MAX_DEPTH} deep. Does one of its rules refer to itself?")
        if self._parts > MAX_PARTS:
            raise DataError(f"{self.where}: over {MAX_PARTS:,} parts with its rules written out. Split it.")
        if isinstance(expression, RuleReference) and expression.rule_name not in self._rules:
            raise DataError(f"{self.where}: no rule <{expression.rule_name}> is defined. Add it, or the file with it.")
        if isinstance(expression, ListReference):
            self.references.append(expression)
        for item in self._items(expression):
            self._check(item, depth + 1)

    def _items(self, expression: Expression) -> list[Expression]:
        if isinstance(expression, RuleReference):
            return [self._rules[expression.rule_name].expression]
        return expression.items if isinstance(expression, Group) else []

    def _count(self, expression: Expression) -> int:
        counts = [self._count(item) for item in self._items(expression)]
        orders = math.factorial(len(counts)) if isinstance(expression, Permutation) else 1
        return max(1, sum(counts)) if isinstance(expression, Alternative) else orders * math.prod(counts)

    def _draw(self, expression: Expression, rng: random.Random) -> Iterator[str | ListReference]:
        if isinstance(expression, TextChunk):
            yield expression.text
        elif isinstance(expression, ListReference):
            yield expression
        items = self._items(expression)
        if items and isinstance(expression, Alternative):
            items = [rng.choice(items)]
        elif isinstance(expression, Permutation):
            items = rng.sample(items, len(items))
        for item in items:
            yield from self._draw(item, rng)

    def _spell(self, expression: Expression, begun: set[str], finished: set[str]) -> set[str]:
        """Groups may sit inside a word, so each step takes the words begun so far and returns those it leaves open."""
        if isinstance(expression, TextChunk | ListReference):
            still_open = set()
            for start in begun:
                text = start + (expression.text if isinstance(expression, TextChunk) else " ")
                last = heard_words(text + "a")[-1:]  # where the word that a further letter would continue begins
                cut = min(len(text), last[0].start) if last else 0
                finished.add(text[:cut])
                still_open.add(text[cut:])
            return still_open
        if isinstance(expression, Alternative):
            begun = {start for item in expression.items for start in self._spell(item, begun, finished)}
        else:
            for item in self._items(expression):
                begun = self._spell(item, begun, finished)
        if len(begun) > MAX_WORD_FORMS:
            raise DataError(f"{self.where}: one word has over {MAX_WORD_FORMS:,} forms. Is a space missing?")
        return begun

    def _choices(self, expression: Expression) -> set[tuple[tuple[str, str], ...]]:
        if isinstance(expression, ListReference):
            return {((expression.list_name, slot_name(expression)),)}
        choices: set[tuple[tuple[str, str], ...]] = {()}
        for index, item in enumerate(self._items(expression)):
            found = self._choices(item)
            if isinstance(expression, Alternative):
                choices = choices | found if index else found
            else:
                choices = {tuple(sorted(left + right)) for left in choices for right in found}
            if len(choices) > MAX_SLOT_CHOICES:
                raise DataError(f"{self.where}: its slots combine in over {MAX_SLOT_CHOICES} ways. Split it.")
        return choices


def slot_name(reference: ListReference) -> str:
    return "@" * reference.is_capture + reference.slot_name
