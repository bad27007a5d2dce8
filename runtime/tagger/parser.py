"""Text to a network's input, and its labels to a `Result`."""

from collections.abc import Sequence
from functools import partial

from ..inputs import Act, Hypotheses
from ..results import Command, Resolver, Result, Slot
from ..text import edges, span_end, split
from ..vocabulary import Vocabulary
from .network import TaggerNetwork, Tagging


class TaggerParser:
    """The tagger reads the words alone, so it takes no notice of `context`."""

    def __init__(
        self,
        network: TaggerNetwork,
        vocabulary: Vocabulary,
        intents: Sequence[str],
        tags: Sequence[str],
        threshold: float,
    ) -> None:
        self._network = network
        self._encode = vocabulary.encode
        self._intents = intents
        self._opens = [tag[2:] if tag.startswith("B-") else None for tag in tags]
        self._threshold = threshold

    def parse(self, text: str, context: Sequence[Act], allowed: bytes, resolver: Resolver) -> Result:
        parts = split(text)
        if len(parts) == 1:
            return Result(text)
        return self._result(
            text, parts, self._network.tag(self._encode(parts[1::2]), len(parts) // 2, allowed), allowed, resolver
        )

    def parse_batch(self, texts: Sequence[str], allowed: bytes, resolver: Resolver) -> list[Result]:
        return [
            self._result(text, parts, tagging, allowed, resolver) if tagging else Result(text)
            for text, (parts, tagging) in zip(texts, self._tag_all(texts, allowed), strict=True)
        ]

    def parse_nbest(self, hypotheses: Hypotheses, context: Sequence[Act], allowed: bytes, resolver: Resolver) -> Result:
        """Mix the hypotheses' intents by their probabilities; take the slots from the winner's best backer."""
        tagged = self._tag_all([text for text, _ in hypotheses], allowed)
        heard = [
            (text, parts, tagging, weight)
            for (text, weight), (parts, tagging) in zip(hypotheses, tagged, strict=True)
            if tagging and weight
        ]
        if not heard:
            return Result(hypotheses[0][0])
        weighted = ([weight * confidence for confidence in tagging[1]] for _, _, tagging, weight in heard)
        mixed = [min(sum(column), 1.0) for column in zip(*weighted, strict=True)]
        intent = max((tagging[0] for _, _, tagging, _ in heard), key=mixed.__getitem__)
        backers = (hypothesis for hypothesis in heard if hypothesis[2][0] == intent)
        text, parts, tagging, _ = max(backers, key=lambda backer: backer[3] * backer[2][1][intent])
        return self._result(text, parts, (intent, mixed, *tagging[2:]), allowed, resolver)

    def set_names(self, slot: str, names: Sequence[str]) -> None:
        raise NotImplementedError

    def _tag_all(self, texts: Sequence[str], allowed: bytes) -> list[tuple[list[str], Tagging | None]]:
        """Each text's parts, and its tagging unless it has no words."""
        all_parts = [split(text) for text in texts]
        sentences = [(self._encode(parts[1::2]), len(parts) // 2) for parts in all_parts if len(parts) > 1]
        taggings = iter(self._network.tag_batch(sentences, allowed))
        return [(parts, next(taggings) if len(parts) > 1 else None) for parts in all_parts]

    def _result(self, text: str, parts: list[str], tagging: Tagging, allowed: bytes, resolver: Resolver) -> Result:
        intent, confidences, tags, probabilities, complete, _ = tagging
        ranking = partial(_rank, self._intents, confidences, intent, allowed)
        confidence = confidences[intent]
        if confidence < self._threshold:
            return Result(text, (), ranking, complete)
        slots = self._slots(text, parts, tags, probabilities, resolver) if any(tags) else ()
        return Result(text, (Command(self._intents[intent], confidence, slots),), ranking, complete)

    def _slots(
        self, text: str, parts: list[str], tags: Sequence[int], probabilities: Sequence[float], resolver: Resolver
    ) -> tuple[Slot, ...]:
        offsets, opens, words = edges(parts), self._opens, len(tags)
        slots = []
        for first, tag in enumerate(tags):
            if name := opens[tag]:
                total, after = probabilities[first], first + 1
                while after < words and tags[after] and not opens[tags[after]]:
                    total += probabilities[after]
                    after += 1
                start, end = offsets[2 * first], offsets[2 * after - 1]
                if parts[2 * after][:1] == ".":
                    end = span_end(text, start, end)
                slots.append(Slot(name, resolver, text[start:end], start, end, total / (after - first)))
        return tuple(slots)


def _rank(intents: Sequence[str], confidences: Sequence[float], chosen: int, allowed: bytes) -> list[tuple[str, float]]:
    order = sorted(range(len(intents)), key=confidences.__getitem__, reverse=True)
    order.remove(chosen)  # a vote can choose another intent than the most confident
    return [(intents[index], confidences[index]) for index in (chosen, *order) if allowed[index]]
