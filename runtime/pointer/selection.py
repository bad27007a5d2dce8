"""Which triples a turn holds: the act CNN's known ones, and the values that the decoder wrote."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .encoding import Words, spell
from .labels import HEARD, LISTED, MENTIONED, Labels
from .phrases import Phrases, only_inside, places

PAIR_FLOOR = 0.02  # the act CNN may take a new value's words for noise, and must not overrule the slot CNN then
KNOWN_AND_NOISE = 0.5  # the chance that a new value which holds a known one is only that, beside a stray word
NEW_WORD_CUT = 0.2  # the most that a value needs if training never met one of its words, even as a mishearing
PART_OF_KNOWN = 0.1  # words that are part of a known value this likely are that value cut short, not a new one


class Cuts(NamedTuple):
    act: float  # the probability that a known triple needs
    copy: float  # the confidence that a decoded value needs
    whole: bool  # a decoded value must be a stretch of the sentence, and no value may be a part of another


class Decoded(NamedTuple):
    words: Words
    probability: float
    slots: Sequence[float]
    has_new_word: bool = False


class Choice(NamedTuple):
    act: str
    slot: str | None
    value: str | None  # as training spelled it; None also for a value that training never saw
    words: Words
    confidence: float


class Selector:
    def __init__(self, labels: Labels, cuts: Cuts) -> None:
        self._labels, self._cuts = labels, cuts
        self._least_logit = math.log(cuts.act / (1 - cuts.act))
        self._words = [spell(value or "") for _, _, value in labels.triples]
        self._phrases = Phrases(self._words)
        self._spelling = {(slot, spell(value)): value for slot, listed in labels.values.items() for value in listed}
        self._slot_of_pair = [labels.slots.index(slot) for _, slot in labels.pairs]
        self._known = {(act, slot, words) for (act, slot, _), words in zip(labels.triples, self._words, strict=True)}
        gains = {pair: labels.first_gain(index) for index, pair in enumerate(labels.pairs)}
        self._with_value: dict[Words, list[tuple[int, int]]] = {}
        for index, ((act, slot, _), words) in enumerate(zip(labels.triples, self._words, strict=True)):
            if slot is not None and words:
                self._with_value.setdefault(words, []).append((index, gains[act, slot]))

    def values_within(self, spelled: Words) -> dict[Words, None]:
        """The known triples' values that a hypothesis holds."""
        return {phrase: None for _, phrase in self._phrases.within(spelled)}

    def triples_with(self, value: Words) -> Sequence[tuple[int, int]]:
        """Each one's place in the scores, and that of its first gain."""
        return self._with_value.get(value, ())

    def logits(
        self, scores: Sequence[float], weights: Mapping[Words, float], mentioned: Iterable[Words]
    ) -> list[float]:
        """Of the triples, then of the pairs."""
        logits = list(scores[: len(self._words) + len(self._slot_of_pair)])
        heard: dict[Words, float] = {}
        for spelled, weight in weights.items():
            for value in self.values_within(spelled):
                heard[value] = heard.get(value, 0.0) + weight
        for value, weight in heard.items():
            for triple, gains in self.triples_with(value):
                logits[triple] += weight * scores[gains + HEARD] + scores[gains + LISTED]
        for value in mentioned:
            for triple, gains in self.triples_with(value):
                logits[triple] += scores[gains + MENTIONED]
        return logits

    def choose(
        self, logits: Sequence[float], decoded: Iterable[Decoded], weights: Mapping[Words, float]
    ) -> list[Choice]:
        """The decoder read the first of the hypotheses in `weights`."""
        triples, least, sentence = self._labels.triples, self._least_logit, next(iter(weights))
        chosen = [
            Choice(*triples[index], self._words[index], sigmoid(logit))
            for index, logit in enumerate(logits[: len(triples)])
            if logit >= least
        ]
        for value in decoded:
            choice = self._place(value, logits[len(triples) :])
            if choice is None or any((other.slot, other.words) == (choice.slot, choice.words) for other in chosen):
                continue
            if self._cuts.whole:
                choice = choice._replace(confidence=choice.confidence * self._support(choice, logits, weights))
            if choice.confidence > min(self._cuts.copy, NEW_WORD_CUT if value.has_new_word else 1):
                chosen.append(choice)
        if self._cuts.whole and len(chosen) > 1:
            return [choice for choice in chosen if not any(_yields(choice, other, sentence) for other in chosen)]
        return chosen

    def act_confidences(self, logits: Sequence[float]) -> dict[str, float]:
        """Each act's likeliest label."""
        return {act: sigmoid(logit) for logit, act in sorted(zip(logits, self._labels.act_of_each, strict=True))}

    def _place(self, value: Decoded, pair_logits: Sequence[float]) -> Choice | None:
        """Give a value the act and slot that the two CNNs together find likeliest."""
        pairs = zip(self._slot_of_pair, pair_logits, strict=True)
        fits = [value.slots[slot] * (sigmoid(logit) + PAIR_FLOOR) for slot, logit in pairs]
        if not fits:
            return None
        act, slot = self._labels.pairs[fits.index(best := max(fits))]
        if (act, slot, value.words) in self._known:
            return None  # the act CNN has judged it, with all the hypotheses before it
        confidence = value.probability * best / sum(fits) * math.sqrt(min(sum(fits), 1.0))
        return Choice(act, slot, self._spelling.get((slot, value.words)), value.words, confidence)

    def _support(self, choice: Choice, logits: Sequence[float], weights: Mapping[Words, float]) -> float:
        """The weight of the hypotheses that hold a value, less the chance that it is a known one, misheard."""
        sentence, misheard = next(iter(weights)), 0.0
        if any(only_inside(choice.words, phrase, sentence) for _, phrase in self._phrases.within(sentence)):
            return 0.0
        for (_, slot, _), words, logit in zip(self._labels.triples, self._words, logits, strict=False):
            if len(words) < len(choice.words) and places(words, choice.words):
                misheard = max(misheard, KNOWN_AND_NOISE * sigmoid(logit))
            elif slot == choice.slot and words and not places(words, sentence):
                if places(choice.words, words) and sigmoid(logit) > PART_OF_KNOWN:
                    return 0.0
                misheard = max(misheard, sigmoid(logit))
        return (1 - misheard) * sum(weight for spelled, weight in weights.items() if places(choice.words, spelled))


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def _yields(choice: Choice, other: Choice, sentence: Words) -> bool:
    """Of a value and a longer one that holds it, the longer stays if it was heard, and else the more confident."""
    part, whole = (choice, other) if len(choice.words) < len(other.words) else (other, choice)
    if len(part.words) == len(whole.words) or not places(part.words, whole.words):
        return False
    if places(whole.words, sentence):
        return choice is part and only_inside(part.words, whole.words, sentence)
    return part.slot == whole.slot and choice is min(part, whole, key=lambda rival: rival.confidence)
