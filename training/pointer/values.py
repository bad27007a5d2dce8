"""Teaching the pointer-generator and the slot CNN."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from runtime.pointer.encoding import Words, spell
from runtime.pointer.network import END, MARKS, SEPARATOR, UNKNOWN
from runtime.pointer.phrases import places

from ..models.pointer_generator import PointerGenerator
from .inventing import Inventor, substitute
from .inventory import Inventory
from .recipes import Recipe
from .reference import memberships

OPEN_ODDS = 5  # of sentences with a value to copy, against others
FAMILIAR = 1 / 700  # of the turns
CERTAIN = 30.0  # a logit
NOT_CAUGHT = (MARKS[UNKNOWN],)


class Sentence(NamedTuple):
    words: Words
    values: tuple[tuple[str, Words], ...]  # with their slots, in the order that the decoder writes them


class Encoded(NamedTuple):
    words: list[int]
    tokens: list[int]
    slots: list[int]


class ValueTeacher(nn.Module):
    def __init__(self, inventory: Inventory, recipe: Recipe, hiding_rates: Tensor) -> None:
        super().__init__()
        self._inventory, self._recipe, self._inventor = inventory, recipe, Inventor(inventory)
        self._hiding_rates = dict(zip(inventory.vocabulary, hiding_rates.tolist(), strict=True))
        self._generated = set(inventory.vocabulary[: inventory.counts.generated])
        self._slots = {slot: index for index, slot in enumerate(inventory.labels.slots)}
        self._sentences = [
            self._sentence(words, utterance.values)
            for utterance in inventory.utterances
            for words in utterance.sentences
        ]
        self._always_hidden: list[str] = []
        if recipe.extended:
            self._sentences = self._literal(self._sentences) or self._sentences
            self._always_hidden = self._unfamiliar_words()
            self._hiding_rates |= dict.fromkeys(self._always_hidden, 1.0) | dict.fromkeys(self._generated, 0.0)
        self.pointer = PointerGenerator(recipe.sizes, inventory.counts, recipe.decoder_dropout)
        if recipe.decoder != "pointer":
            _fix(self.pointer.gate, 0)
        if recipe.decoder == "none":
            _fix(self.pointer.generator, END)

    def epoch(self, rng: random.Random) -> list[list[Encoded]]:
        """Batches of one length."""
        by_length = defaultdict(list)
        for sentence in self._invented(rng) if self._recipe.extended else self._shuffled(rng):
            by_length[len(sentence.words)].append(self._encode(sentence, rng))
        batches = []
        for group in by_length.values():
            count = -(-len(group) // self._recipe.batch_size)
            batches += [group[index::count] for index in range(count)]
        rng.shuffle(batches)
        return batches

    def loss(self, batch: Sequence[Encoded]) -> Tensor:
        if self._recipe.decoder == "none":
            return torch.zeros(())
        words, rows = torch.tensor([sentence.words for sentence in batch]), [sentence.tokens for sentence in batch]
        steps = max(map(len, rows))
        tokens = torch.tensor([row + [END] * (steps - len(row)) for row in rows])
        counted = torch.arange(steps) < torch.tensor([[len(row)] for row in rows])
        memory, state = self.pointer.encode(words)
        chances = self.pointer.forced(memory, state, tokens).gather(2, tokens[..., None])[..., 0]
        loss = -((chances + 1e-9).log() * counted).sum()
        ends = torch.zeros(words.shape)
        ends[:, -1] = 1
        # The paper's model has no such output, so there it must not shape the encoder.
        seen = memory if self._recipe.extended else memory._replace(states=memory.states.detach())
        loss += functional.binary_cross_entropy_with_logits(self.pointer.completeness(seen), ends, reduction="sum")
        if slots := [slot for sentence in batch for slot in sentence.slots]:
            logits = self.pointer.slot_logits(words, tokens, *memberships(rows, steps))
            loss += functional.cross_entropy(logits, torch.tensor(slots), reduction="sum")
        return loss

    @torch.no_grad()
    def tensors(self) -> dict[str, Tensor]:
        tensors = self.pointer.stored()
        tensors["embedding"] = embedding = tensors["embedding"].clone()
        embedding[self._inventory.encoder.word_ids(self._always_hidden, {})] = embedding[UNKNOWN].clone()
        return tensors

    def _sentence(self, words: Words, values: Sequence[tuple[str, str]]) -> Sentence:
        """A value that can be neither copied nor generated becomes UNKNOWN."""
        targets = []
        for slot, value in values:
            found = places(spelled := spell(value), words)
            caught = found or value in self._inventory.generated_values
            targets.append((slot, found[:1], spelled if caught else NOT_CAUGHT))
        return Sentence(words, tuple((slot, spelled) for slot, _, spelled in sorted(targets)))

    def _unfamiliar_words(self) -> list[str]:
        """A recogniser's mistake may be a value that training lacks, so it must not be learnt as filler."""
        utterances = self._inventory.utterances
        counts = Counter(word for utterance in utterances for word in set(utterance.transcript or utterance.best))
        copied = self._inventory.vocabulary[self._inventory.counts.generated :]
        return [word for word in copied if counts[word] < FAMILIAR * len(utterances)]

    def _literal(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """For when the act CNN deals with mishearings: no UNKNOWN targets, and no value heard in place of another."""
        listed = self._inventory.labels.values.values()
        value_words = {word for values in listed for value in values for word in spell(value)}
        literal = []
        for words, values in sentences:
            caught = tuple(found for found in values if found[1] != NOT_CAUGHT)
            if caught == values or value_words.isdisjoint(set(words).difference(*(value for _, value in caught))):
                literal.append(Sentence(words, caught))
        return literal

    def _shuffled(self, rng: random.Random) -> list[Sentence]:
        return rng.sample(self._sentences, len(self._sentences))

    def _invented(self, rng: random.Random) -> list[Sentence]:
        counts = Counter(self._sentences)
        # The root, as logs repeat a few stock phrases endlessly.
        odds = [math.sqrt(count) * (OPEN_ODDS if self._copies(found) else 1) for found, count in counts.items()]
        sentences = []
        for words, values in rng.choices(list(counts), odds, k=len(self._inventory.utterances)):
            changed = []
            for slot, value in values:
                new = self._inventor.replacement(slot, rng)
                if new and places(value, words) and sum(bool(set(value) & set(other)) for _, other in values) == 1:
                    words, value = substitute(words, value, new), new
                changed.append((slot, value))
            sentences.append(Sentence(words, tuple(changed)))
        return sentences

    def _copies(self, sentence: Sentence) -> bool:
        values = sentence.values
        return any(slot not in self._inventory.enumerable and places(value, sentence.words) for slot, value in values)

    def _encode(self, sentence: Sentence, rng: random.Random) -> Encoded:
        """A hidden word is unknown: it can be copied, but only under the id that this sentence gives it."""
        rates, word_ids = self._hiding_rates, self._inventory.encoder.word_ids
        hidden = {word: f"[{word}]" for word in sentence.words if rng.random() < rates.get(word, 0)}
        unknown: dict[str, int] = {}
        words = word_ids((hidden.get(word, word) for word in sentence.words), unknown)
        tokens = []
        for _, value in sentence.values:
            copied = self._recipe.decoder == "pointer" and not self._generated.issuperset(value)
            tokens += [*word_ids((hidden.get(word, word) for word in value) if copied else value, unknown), SEPARATOR]
        return Encoded(words, [*tokens[:-1], END], [self._slots[slot] for slot, _ in sentence.values])


def _fix(layer: nn.Linear, winner: int) -> None:
    """Make one output certain, for good. That turns the pointer-generator into one of the paper's baselines."""
    layer.requires_grad_(False)
    layer.weight.zero_()
    layer.bias.zero_()[winner] = CERTAIN
