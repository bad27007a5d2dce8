"""Text to a network's input, and its labels to a `Result`."""

from collections.abc import Iterable, Sequence
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from ..cores import across_cores
from ..inputs import Act, Hypotheses
from ..results import Command, Resolver, Result, Slot
from ..text import edges, span_end, split
from ..values.number_spans import NUMERIC_TYPES, whole_number
from .clauses import Clause, ClauseFinder, Signs, Span
from .features import WordEncoder
from .names import MOST_WORDS, key_of, phrases_of
from .network import TaggerNetwork, Tagging

if TYPE_CHECKING:
    from .model import TaggerModel

# A text; its parts, from `text.split`; its words' keys.
Heard = tuple[str, list[str], list[str]]


class TaggerParser:
    """The tagger reads the words alone, so it takes no notice of `context`."""

    def __init__(self, model: "TaggerModel", network: TaggerNetwork, threshold: float) -> None:
        self._model, self._network, self._threshold = model, network, threshold
        self._encode = WordEncoder(model.vocabulary, model.features).encode
        self._intents, self._calibrate = model.intents, model.calibration
        self._opens = [tag[2:] if tag.startswith("B-") else None for tag in model.tags]
        self._numeric = {name for name, slot in model.values.slots.items() if slot.type in NUMERIC_TYPES}
        self._never_none = bytes(model.rejects)  # pads `allowed` for the rejection class
        self._doubt_free = (model.doubts.triggers() if threshold else frozenset()).isdisjoint
        self._signs = Signs(model.joiners, model.first_words, len(model.intents) - 1)
        self._joiner_free = model.joiners.isdisjoint
        self._names = model.names
        self._taught: dict[str, frozenset[str]] = {}
        self._teaching = Lock()

    def set_names(self, slot: str, names: Iterable[str]) -> None:
        phrases = frozenset(phrases_of(names))
        with self._teaching:
            self._taught[slot] = phrases
            self._names = self._model.names.with_phrases(self._taught)

    def parse(self, text: str, context: Sequence[Act], allowed: bytes, resolver: Resolver) -> Result:
        parts = split(text)
        words = parts[1::2]
        if not words:
            return Result(text)
        keys = list(map(key_of, words))
        allowed += self._never_none
        tagging = self._network.tag(self._encode(words, keys, self._names), len(words), allowed)
        return self._result((text, parts, keys), tagging, allowed, resolver)

    def parse_batch(self, texts: Sequence[str], allowed: bytes, resolver: Resolver) -> list[Result]:
        allowed += self._never_none

        def parse_share(share: Sequence[str]) -> list[Result]:
            return [
                self._result(heard, tagging, allowed, resolver) if tagging else Result(heard[0])
                for heard, tagging in self._tag_all(share, allowed)
            ]

        size = self._network.thread_share
        return across_cores(parse_share, texts, size) if size else parse_share(texts)

    def parse_nbest(self, hypotheses: Hypotheses, context: Sequence[Act], allowed: bytes, resolver: Resolver) -> Result:
        """Mix the hypotheses' intents by their probabilities; take the slots from the winner's best backer."""
        allowed += self._never_none
        tagged = self._tag_all([text for text, _ in hypotheses], allowed)
        weighed = [
            (heard, tagging, weight)
            for (_, weight), (heard, tagging) in zip(hypotheses, tagged, strict=True)
            if tagging and weight
        ]
        if not weighed:
            return Result(hypotheses[0][0])
        _, taggings, weights = zip(*weighed, strict=True)
        mixed = np.minimum(np.dot(weights, [tagging[1] for tagging in taggings]), 1).tolist()
        intent = max((tagging[0] for _, tagging, _ in weighed), key=mixed.__getitem__)
        backers = (hypothesis for hypothesis in weighed if hypothesis[1][0] == intent)
        heard, tagging, _ = max(backers, key=lambda backer: backer[2] * backer[1][1][intent])
        likeliest = weighed[0]
        if likeliest[0] is not heard and not self._doubt_free(likeliest[0][2]):
            # A hypothesis that lost the `don't` must not outvote the likeliest one.
            return self._result(*likeliest[:2], allowed, resolver)
        return self._result(heard, (intent, mixed, *tagging[2:]), allowed, resolver)

    def _tag_all(self, texts: Sequence[str], allowed: bytes) -> list[tuple[Heard, Tagging | None]]:
        """A text with no words has no tagging."""
        all_heard, sentences, names = [], [], self._names
        for text in texts:
            parts = split(text)
            words = parts[1::2]
            keys = list(map(key_of, words))
            all_heard.append((text, parts, keys))
            if words:
                sentences.append((self._encode(words, keys, names), len(words)))
        taggings = iter(self._network.tag_batch(sentences, allowed))
        return [(heard, next(taggings) if heard[2] else None) for heard in all_heard]

    def _result(self, heard: Heard, tagging: Tagging, allowed: bytes, resolver: Resolver) -> Result:
        text, _, keys = heard
        intent, probabilities, _, _, complete, votes = tagging
        is_one = votes.count(intent) == len(keys) and self._joiner_free(keys)
        if self._never_none and not is_one and len(cut := self._cut(heard, tagging, allowed)) > 1:
            sure = [(start, part) for start, part in cut if self._calibrate(part[1][part[0]]) >= self._threshold]
            commands = tuple(self._command(heard, start, part, resolver) for start, part in sure)
            intent, probabilities = (sure or cut)[0][1][:2]
        else:
            command = self._command(heard, 0, tagging, resolver)
            commands = (command,) if command.confidence >= self._threshold else ()
        if commands and not self._doubt_free(keys) and self._in_doubt(heard, commands):
            commands = ()
        ranking = partial(self._calibrate.ranking, self._intents, probabilities, intent, allowed)
        return Result(text, commands, ranking, complete)

    def _cut(self, heard: Heard, tagging: Tagging, allowed: bytes) -> list[Clause]:
        words, keys, names = heard[1][1::2], heard[2], self._names

        def tag(spans: list[Span]) -> list[Tagging]:
            parts = [(self._encode(words[start:stop], keys[start:stop], names), stop - start) for start, stop in spans]
            return self._network.tag_batch(parts, allowed)

        return ClauseFinder(self._signs, keys, tagging, tag).find()

    def _command(self, heard: Heard, start: int, tagging: Tagging, resolver: Resolver) -> Command:
        """`tagging` covers the words from `start` on."""
        intent, probabilities, tags, tag_probabilities, _, _ = tagging
        slots = []
        if any(tags):
            text, parts, keys = heard
            offsets, opens, words, after = edges(parts), self._opens, len(tags), 0
            for first, tag in enumerate(tags):
                if (name := opens[tag]) and first >= after:
                    total, after = tag_probabilities[first], first + 1
                    while after < words and tags[after] and not opens[tags[after]]:
                        total += tag_probabilities[after]
                        after += 1
                    confidence = total / (after - first)
                    if name in self._numeric:
                        first, after = whole_number(keys[start : start + words], tags, opens, first, after)
                    elif name in self._taught:
                        first, after = self._whole_name(name, keys[start : start + words], tags, first, after)
                    gap = 2 * (start + after)
                    begin, end = offsets[2 * (start + first)], offsets[gap - 1]
                    if parts[gap][:1] == ".":
                        end = span_end(text, begin, end)
                    slots.append(Slot(name, resolver, text[begin:end], begin, end, confidence))
        return Command(self._intents[intent], self._calibrate(probabilities[intent]), tuple(slots))

    def _whole_name(self, slot: str, keys: list[str], tags: Sequence[int], first: int, after: int) -> tuple[int, int]:
        """Widen a span that lies inside one of the slot's taught names, over words that no other span has."""
        near = max(0, first - MOST_WORDS)  # or a long sentence would be searched once for each of its slots
        for begin, end, _ in self._names.find(keys[near : after + MOST_WORDS]):
            start, stop = near + begin, near + end
            is_free = start <= first and after <= stop and not any(tags[start:first]) and not any(tags[after:stop])
            if is_free and " ".join(keys[start:stop]) in self._taught[slot]:
                return start, stop
        return first, after

    def _in_doubt(self, heard: Heard, commands: Sequence[Command]) -> bool:
        """Inside a slot, the word is taken for part of a name, such as a song's."""
        doubts, starts = self._model.doubts, edges(heard[1])[::2]
        spans = [range(slot.start or 0, slot.end or 0) for command in commands for slot in command.slots]
        intents = [command.intent for command in commands]
        return any(
            not any(starts[position] in span for span in spans) and not doubts.explains(intents, use)
            for position, use in doubts.uses(heard[2])
        )
