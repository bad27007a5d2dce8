"""What a model knows of its training data: words, labels and context features."""

from collections import Counter
from collections.abc import Sequence

from runtime.errors import DataError
from runtime.pointer.encoding import Encoder, Words, features_of, spell
from runtime.pointer.labels import Labels, Triple
from runtime.pointer.model import MAX_LABELS, MAX_STEPS, count
from runtime.pointer.network import MARKS
from runtime.pointer.phrases import places

from ..data.turns import Turn
from .recipes import Recipe
from .utterances import Utterance

MAX_WORDS = 20_000
# A slot is enumerable if it has this few values, and they are used this often on average.
ENUMERABLE_VALUES, ENUMERABLE_USES = 12, 10
SPARE_STEPS = 8  # for values longer than any in training


class Inventory:
    def __init__(self, turns: Sequence[Turn], recipe: Recipe) -> None:
        spellings = _spellings(turns)
        self.utterances = [Utterance.from_turn(turn, recipe, spellings) for turn in turns]
        if not any(utterance.sentences for utterance in self.utterances):
            raise DataError("No training example holds a word. Check the data's text.")
        uses = Counter(value for utterance in self.utterances for value in utterance.values)
        heard = Counter(
            (slot, value)
            for utterance in self.utterances
            for slot, value in utterance.values
            if any(places(spell(value), sentence) for sentence in utterance.sentences)
        )
        listed: dict[str, list[str]] = {}
        for slot, value in sorted(uses, key=lambda found: (-heard[found], found)):
            listed.setdefault(slot, []).append(value)
        self.labels = _labels(self.utterances, listed, recipe)
        self.enumerable = {
            slot
            for slot, values in listed.items()
            if len(values) <= min(ENUMERABLE_VALUES, sum(uses[slot, value] for value in values) / ENUMERABLE_USES)
        }
        # Whatever its slot, a value such as `dontcare`, often meant and never said, can only be generated.
        self.generated_values = {
            value
            for (slot, value), used in uses.items()
            if recipe.decoder == "generator" or slot in self.enumerable or (used > 2 and not heard[slot, value])
        }
        generated = sorted({word for value in self.generated_values for word in spell(value)})
        self.word_counts = Counter(word for utterance in self.utterances for word in sorted(_words_of(utterance)))
        spoken = sorted(word for word, _ in self.word_counts.most_common(MAX_WORDS))
        self.vocabulary = list(dict.fromkeys([*MARKS, *generated, *spoken]))
        features = Counter(feature for utterance in self.utterances for feature in features_of(utterance.context))
        self.features = [feature for feature, _ in features.most_common(MAX_LABELS)]
        self.counts = count(len(self.vocabulary), len(MARKS) + len(generated), self.features, self.labels)
        self.encoder = Encoder(self.vocabulary, self.features)
        longest = max(sum(len(spell(value)) + 1 for _, value in utterance.values) for utterance in self.utterances)
        self.steps = min(longest + SPARE_STEPS, MAX_STEPS)


def _spellings(turns: Sequence[Turn]) -> dict[tuple[str | None, Words], str]:
    written = Counter((slot, value) for turn in turns for _, slot, value in turn.acts if value)
    return {(slot, spell(value)): value for (slot, value), _ in reversed(written.most_common())}


def _labels(utterances: Sequence[Utterance], values: dict[str, list[str]], recipe: Recipe) -> Labels:
    counts = Counter(act for utterance in utterances for act in utterance.acts)
    pairs = sorted({(act, slot) for act, slot, value in counts if slot is not None and value is not None})
    triples: list[Triple] = [triple for triple in counts if triple[2] is None]
    if not counts:
        raise DataError("No training example holds an act. Check the data's labels.")
    if max(len(triples), len(pairs)) > MAX_LABELS:
        raise DataError(f"The data has over {MAX_LABELS:,} kinds of act and slot, which is a model's limit.")
    if recipe.classifies_values:  # the rarest are left to the pointer, if there is no room
        triples += [triple for triple, _ in counts.most_common() if triple[2] is not None][: MAX_LABELS - len(triples)]
    return Labels(sorted(triples, key=lambda triple: [part or "" for part in triple]), pairs, values)


def _words_of(utterance: Utterance) -> set[str]:
    return {word for sentence in (*utterance.hypotheses, utterance.transcript or ()) for word in sentence}
