"""The tagger's side of the training loop: its labels, batches, loss and model file."""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from runtime import Result, SLUEngine
from runtime.errors import DataError, InputError
from runtime.model_file import BUNDLED_MODEL, ModelFile, pack_word_list
from runtime.tagger.model import BARRED, MAX_LABELS, OUTSIDE, TaggerModel
from runtime.text import normalise
from runtime.vocabulary import UNKNOWN, UNKNOWN_PIECE, Vocabulary

from ..data import Dataset
from ..loop import mixed_precision
from ..models.stack_propagation import StackPropagation
from ..options import Options
from ..slot_values import values_of
from ..word_vectors import CREDIT, WordVectors
from . import reference
from .recipes import BATCH_SIZE, PAPER_SIZES, recipe_for
from .scoring import score_results
from .sentences import Sentence, ValueSwapper

HIGHEST_THRESHOLD = 0.5
RIGHT_ANSWERS_REJECTED = 0.02


class Batch(NamedTuple):
    pieces: Tensor  # (words, batch, pieces of a word)
    tags: Tensor  # (words, batch)
    intents: Tensor  # (batch,)


class Learner:
    def __init__(self, dataset: Dataset, options: Options) -> None:
        self._dev, self._options = dataset.dev, options
        self._values = values_of(dataset)
        self._sentences = _sentences_with_words(dataset)
        self._recipe = recipe = recipe_for(options.preset, len(self._sentences))
        self.schedule = replace(recipe.schedule, epochs=options.epochs or recipe.schedule.epochs)
        self._swapper = ValueSwapper(self._sentences)
        self._intents = _numbered("intents", sorted({sentence.intent for sentence in self._sentences}))
        tags = {tag for sentence in self._sentences for tag in sentence.tags()} - {OUTSIDE}
        self._tags = _numbered("tags", [OUTSIDE, *sorted(tags)])
        words = [word for sentence in self._sentences for word in sentence.words()]
        self._vocabulary, embedding = self._pretrained(words) if recipe.pretrained_vectors else self._untrained(words)
        self._unknown_rates = self._unknown_rate_of_pieces(words)
        sizes = PAPER_SIZES._replace(embedding_size=embedding.embedding_dim)
        self.network = StackPropagation(
            embedding, sizes, len(self._intents), list(self._tags), recipe.key_size, recipe.dropout
        )
        self.network.crf.requires_grad_(recipe.crf)
        if recipe.crf:
            self._limit_intents_to_their_tags()

    def batches(self, rng: random.Random) -> list[Batch]:
        by_length = defaultdict(list)
        for original in rng.sample(self._sentences, len(self._sentences)):
            sentence = self._swapper.swap(original, self._recipe.value_swap, rng)
            by_length[len(sentence.words())].append(sentence)
        batches = []
        for group in by_length.values():
            batches += [self._batch(group[start : start + BATCH_SIZE]) for start in range(0, len(group), BATCH_SIZE)]
        rng.shuffle(batches)
        return batches

    def loss(self, batch: Batch) -> Tensor:
        pieces, tags, intents = batch
        forced = None
        if self._recipe.teacher_forcing:
            forced = tags.masked_fill(torch.rand(tags.shape) >= self._recipe.teacher_forcing, -1)
        with mixed_precision():
            logits = self.network(pieces, forced)
        ends = torch.zeros_like(logits.complete)
        ends[-1] = 1
        loss = functional.binary_cross_entropy_with_logits(logits.complete, ends, reduction="sum")
        loss += functional.cross_entropy(logits.intents.flatten(0, 1), intents.repeat(len(tags)), reduction="sum")
        slot_loss = functional.cross_entropy(logits.slots.flatten(0, 1), tags.flatten(), reduction="sum")
        if self._recipe.crf:
            # The words' own loss stays, since their distributions are fed back and reported as confidences.
            slot_loss = 0.25 * slot_loss + self.network.crf.loss(logits.slots, tags, intents)
        return (loss + slot_loss) / BATCH_SIZE

    def dev_score(self) -> float | None:
        return fmean(score_results(self._parse_dev(), self._dev).values()) if self._dev else None

    def model_file(self) -> ModelFile:
        answers = zip(self._parse_dev(), self._dev, strict=True)
        right = [result.confidence for result, example in answers if result.intent == example.intent]
        threshold = float(np.quantile(right, RIGHT_ANSWERS_REJECTED)) if right else HIGHEST_THRESHOLD
        return self._file(round(min(threshold, HIGHEST_THRESHOLD), 3))

    def _parse_dev(self) -> list[Result]:
        model = TaggerModel(self._file(threshold=0))
        engine = SLUEngine._around(model, reference.Network(model, self.network))
        return engine.parse_batch(example.text for example in self._dev)

    def _file(self, threshold: float) -> ModelFile:
        from_bundled_vectors = self._recipe.pretrained_vectors and not self._options.vectors
        description = {
            **self.network.sizes._asdict(),
            "preset": self._options.preset,
            "intents": list(self._intents),
            "tags": list(self._tags),
            "threshold": threshold,
            "vote_weight": int(self._recipe.majority_vote),
            "credit": f"{self._options.credit} {CREDIT if from_bundled_vectors else ''}".strip(),
        }
        tensors = {name: tensor.numpy() for name, tensor in self.network.tensors().items()}
        return ModelFile(
            "tagger",
            description,
            tensors | self._values.tensors() | {"vocabulary": pack_word_list(self._vocabulary.pieces)},
        )

    def _batch(self, sentences: Sequence[Sentence]) -> Batch:
        tags = torch.tensor([[self._tags[tag] for tag in sentence.tags()] for sentence in sentences]).T
        pieces = reference.stack_pieces(
            [self._vocabulary.encode(sentence.words()) for sentence in sentences], len(tags)
        )
        hidden = torch.rand(tags.shape) < self._unknown_rates[pieces[..., 0]]
        pieces[hidden] = torch.tensor([UNKNOWN] + [-1] * (pieces.shape[2] - 1))
        return Batch(pieces, tags, torch.tensor([self._intents[sentence.intent] for sentence in sentences]))

    def _pretrained(self, words: list[str]) -> tuple[Vocabulary, nn.Embedding]:
        if self._options.embedding_size:
            raise InputError("Preset small takes its embedding size from its word vectors. Drop --embedding-size.")
        known = WordVectors.load(self._options.vectors or BUNDLED_MODEL).covering(words, self._options.seed)
        return known.vocabulary, nn.Embedding.from_pretrained(torch.tensor(known.vectors))

    def _untrained(self, words: list[str]) -> tuple[Vocabulary, nn.Embedding]:
        if self._options.vectors:
            raise InputError("Preset paper learns its own word vectors. Drop --vectors, or use preset small.")
        vocabulary = Vocabulary([UNKNOWN_PIECE, *sorted(set(map(normalise, words)))])
        embedding = nn.Embedding(len(vocabulary), self._options.embedding_size or PAPER_SIZES.embedding_size)
        nn.init.normal_(embedding.weight, std=0.1)
        return vocabulary, embedding

    def _unknown_rate_of_pieces(self, words: list[str]) -> Tensor:
        """How often to hide a word, by its first piece. Rare words are the most like those never seen."""
        counts = torch.ones(len(self._vocabulary))
        for word, count in Counter(map(normalise, words)).items():
            counts[self._vocabulary.piece_ids(word)[0]] = count
        weight = self._recipe.rare_word_weight
        return self._recipe.unknown_rate + weight / (weight + counts)

    def _limit_intents_to_their_tags(self) -> None:
        by_intent = self.network.crf.by_intent
        by_intent[:, 1:] = BARRED
        used = {(intent, slot) for intent, stretches in self._sentences for slot, _ in stretches if slot}
        for intent, slot in used:
            tags = [self._tags[tag] for tag in (f"B-{slot}", f"I-{slot}") if tag in self._tags]
            by_intent[self._intents[intent], tags] = 0


def _sentences_with_words(dataset: Dataset) -> list[Sentence]:
    sentences = [sentence for sentence in map(Sentence.from_example, dataset.train) if sentence.stretches]
    if not sentences:
        raise DataError("No training example holds a word. Check the data's text.")
    if wordless := len(dataset.train) - len(sentences):
        print(f"Left out {wordless} training examples that hold no word.", file=sys.stderr)
    return sentences


def _numbered(kind: str, labels: list[str]) -> dict[str, int]:
    if len(labels) > MAX_LABELS:
        raise DataError(f"The data has {len(labels):,} {kind}; a model holds at most {MAX_LABELS:,}. Check the labels.")
    return {label: index for index, label in enumerate(labels)}
