"""Hypotheses and context to a network's input, and its reading to a `Result`."""

import math
import threading
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ..inputs import Act, Hypotheses
from ..results import Command, Resolver, Result, Slot
from ..text import span_end, word_spans
from .encoding import Words, merge, sharpen, spell, values_of
from .names import Names
from .network import UNKNOWN, Heard, PointerNetwork, Reading, value_places
from .phrases import places
from .selection import Choice, Decoded, Selector

if TYPE_CHECKING:
    from .model import PointerModel


class _Turn(NamedTuple):
    heard: Heard
    texts: list[tuple[str, Words]]  # the hypotheses as given, best first
    weights: dict[Words, float]  # as the network reads them
    mentioned: list[Words]
    unknown: list[str]
    names: Names
    disguised: dict[Words, Words]


class PointerParser:
    def __init__(self, model: "PointerModel", network: PointerNetwork, threshold: float) -> None:
        self._model, self._network, self._threshold = model, network, threshold
        self._selector = Selector(model.labels, model.cuts)
        self._intent_index = {intent: index for index, intent in enumerate(model.intents)}
        self._names = Names({slot: list(map(spell, values)) for slot, values in model.labels.values.items()}, {})
        self._naming = threading.Lock()

    def parse(self, text: str, context: Sequence[Act], allowed: bytes, resolver: Resolver) -> Result:
        return self.parse_nbest([(text, 1.0)], context, allowed, resolver)

    def parse_nbest(self, hypotheses: Hypotheses, context: Sequence[Act], allowed: bytes, resolver: Resolver) -> Result:
        turn = self.prepare(hypotheses, context)
        if turn is None:
            return Result(hypotheses[0][0])
        return self._result(turn, self._network.read(turn.heard), allowed, resolver)

    def parse_batch(self, texts: Sequence[str], allowed: bytes, resolver: Resolver) -> list[Result]:
        return self.parse_turns([([(text, 1.0)], ()) for text in texts], allowed, resolver)

    def parse_turns(
        self, turns: Sequence[tuple[Hypotheses, Sequence[Act]]], allowed: bytes, resolver: Resolver
    ) -> list[Result]:
        prepared = [self.prepare(*turn) for turn in turns]
        readings = iter(self._network.read_batch([turn.heard for turn in prepared if turn]))
        return [
            self._result(turn, next(readings), allowed, resolver) if turn else Result(hypotheses[0][0])
            for turn, (hypotheses, _) in zip(prepared, turns, strict=True)
        ]

    def set_names(self, slot: str, names: Iterable[str]) -> None:
        with self._naming:
            self._names = self._names.replacing(slot, names)

    def prepare(self, hypotheses: Hypotheses, context: Sequence[Act]) -> _Turn | None:
        """None if no hypothesis holds a word."""
        model, names = self._model, self._names
        read = [(text, spell(text), probability) for text, probability in hypotheses[: model.hypotheses] if probability]
        mentioned = values_of(context) if context else []
        merged, disguised = names.disguise(merge(hypothesis[1:] for hypothesis in read), mentioned)
        weights = sharpen(merged, model.sharpness)
        if not weights:
            return None
        heard, unknown = model.encoder.encode(weights, model.encoder.feature_ids(context, len(merged) == 1))
        texts = [(text, words) for text, words, _ in read if words]
        return _Turn(heard, texts, weights, mentioned, unknown, names, disguised)

    def _result(self, turn: _Turn, reading: Reading, allowed: bytes, resolver: Resolver) -> Result:
        logits = self._selector.logits(reading.scores, turn.weights, turn.mentioned)
        choices = [
            choice
            for choice in self._selector.choose(logits, self._decoded(turn, reading), turn.weights)
            if choice.confidence >= self._threshold and allowed[self._intent_index[choice.act]]
        ]
        if turn.disguised:
            choices = [_unmasked(choice, turn.disguised) for choice in choices]
        text, spelled = _holding_most(turn.texts, [choice.words for choice in choices if choice.words])
        choices.sort(key=lambda choice: -choice.confidence)
        acts: dict[str, tuple[float, list[Slot]]] = {}
        for choice in choices:
            _, slots = acts.setdefault(choice.act, (choice.confidence, []))
            if choice.slot is not None:
                slots.append(_slot(choice.slot, choice, text, spelled, turn.names, resolver))
        commands = tuple(Command(act, confidence, _in_order(slots)) for act, (confidence, slots) in acts.items())
        return Result(text, commands, partial(self._rank, logits, commands, allowed), reading.complete)

    def _decoded(self, turn: _Turn, reading: Reading) -> list[Decoded]:
        """A value that holds UNKNOWN is the decoder's way of saying that it did not catch one."""
        vocabulary, decoded = self._model.vocabulary, []
        for place, slots in zip(value_places(reading.tokens), reading.slots, strict=True):
            if UNKNOWN not in (tokens := reading.tokens[place]):
                size = len(vocabulary)
                words = tuple(vocabulary[token] if token < size else turn.unknown[token - size] for token in tokens)
                probability = min(math.prod(reading.probabilities[place]), 1.0)
                decoded.append(Decoded(words, probability, slots, max(tokens) >= size))
        return decoded

    def _rank(self, logits: Sequence[float], commands: Sequence[Command], allowed: bytes) -> list[tuple[str, float]]:
        found = {command.intent: command.confidence for command in commands}
        confidences = self._selector.act_confidences(logits) | found
        ranked = sorted(confidences.items(), key=lambda entry: (entry[0] not in found, -entry[1]))
        return [(act, confidence) for act, confidence in ranked if allowed[self._intent_index[act]]]


def _unmasked(choice: Choice, names: dict[Words, Words]) -> Choice:
    return choice._replace(value=None, words=names[choice.words]) if choice.words in names else choice


def _holding_most(texts: list[tuple[str, Words]], values: list[Words]) -> tuple[str, Words]:
    """The best of the hypotheses that hold the most values, word for word."""
    if all(places(value, texts[0][1]) for value in values):
        return texts[0]
    return max(texts, key=lambda text: sum(bool(places(value, text[1])) for value in values))


def _slot(name: str, choice: Choice, text: str, spelled: Words, names: Names, resolver: Resolver) -> Slot:
    found = places(choice.words, spelled)
    is_given = (name, choice.words) in names.named
    if not found:
        value = choice.value or " ".join(choice.words) or None
        if value is not None and is_given:
            return Slot(name, resolver.resolve(name, value), None, None, None, choice.confidence)
        return Slot(name, value, None, None, None, choice.confidence)
    spans = word_spans(text)
    start = spans[found[0]][0]
    end = span_end(text, start, spans[found[0] + len(choice.words) - 1][1])
    resolved = resolver if choice.value is None or is_given else choice.value
    return Slot(name, resolved, text[start:end], start, end, choice.confidence)


def _in_order(slots: list[Slot]) -> tuple[Slot, ...]:
    """Those that were heard come first, in spoken order."""
    return tuple(sorted(slots, key=lambda slot: math.inf if slot.start is None else slot.start))
