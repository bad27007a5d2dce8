"""The tagger's side of the training loop: its labels, batches, loss and model file."""

import random
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from runtime import Result, SLUEngine
from runtime.errors import DataError
from runtime.model_file import ModelFile, pack_word_list
from runtime.tagger.calibration import Calibration
from runtime.tagger.features import WordEncoder, features_for
from runtime.tagger.model import BARRED, MAX_LABELS, NO_INTENT, OUTSIDE, TaggerModel
from runtime.tagger.names import Names, key_of, phrases_of
from runtime.vocabulary import UNKNOWN

from ..data import Dataset
from ..data.examples import Example
from ..fingerprint import fingerprint
from ..loop import mixed_precision
from ..models.stack_propagation import StackPropagation
from ..options import Options
from ..slot_values import values_of
from . import reference
from .adversary import Adversary
from .compounds import first_words
from .endings import calibrating_shift
from .languages import language_for
from .lessons import FullLessons, Lesson, Lessons
from .recipes import BATCH_SIZE, recipe_for
from .rejection import calibrate, doubts_in
from .scoring import has_right_intents, score_results
from .sentences import Sentence
from .start import start_for

UNLEARNED = -100  # torch's mark for a target to leave out of the loss
JOINER_WEIGHT = 3.0  # one word decides whether two commands are found


class Batch(NamedTuple):
    """Each tensor is (words, batch, ...)."""

    pieces: Tensor
    intents: Tensor
    tags: Tensor
    finished: Tensor
    again: bool = False  # the adversary's showing


class Learner:
    def __init__(self, dataset: Dataset, options: Options, network: type[StackPropagation] = StackPropagation) -> None:
        self._dev, self._options, self._values = dataset.dev, options, values_of(dataset)
        self._training_sample = fingerprint(dataset.train)
        sentences, listed = _sentences_with_words(dataset), self._values.spoken_forms()
        words = [word for sentence in sentences for word in sentence.words()]
        code = dataset.language or ("en" if 2 * sum(map(str.isascii, words)) > len(words) else None)
        language, recipe = language_for(code), recipe_for(options.preset, len(sentences))
        self._start = start = start_for(options, recipe, words, english=code == "en")
        self._lessons = (
            FullLessons(sentences, listed, language, recipe.value_swap, start.vectors)
            if start.vectors
            else Lessons(sentences, listed, language, recipe.value_swap)
        )
        sentences = list(self._lessons.sentences)  # with each example of several commands cut up
        self._recipe = recipe = recipe_for(options.preset, len(sentences), start.embedding.embedding_dim)
        self.schedule = replace(recipe.schedule, epochs=options.epochs or recipe.schedule.epochs)

        named = {sentence.intent for sentence in sentences} | ({NO_INTENT} if start.vectors else set())
        self._intents = _numbered("intents", sorted(named, key=lambda intent: (intent == NO_INTENT, intent)))
        slots = sorted({slot for sentence in sentences for slot, _ in sentence.stretches if slot})
        self._tags = _numbered("tags", [OUTSIDE, *(f"{place}-{slot}" for place in "BI" for slot in slots)])
        self._features = features_for(slots) if start.vectors else []
        self._encoder = WordEncoder(start.vocabulary, self._features)
        self._names = Names().with_phrases({slot: phrases_of(listed.get(slot, ())) for slot in slots if start.vectors})
        self._doubts = doubts_in(sentences, language)
        self._joiners = sorted({key_of(phrase[0]) for phrase in language.joiners if len(phrase) == 1})
        self._first_words = first_words(sentences)
        self._unknown_rates = self._unknown_rate_of_pieces(words)
        self._sees_ahead = options.preset == "base"
        self._adversary = Adversary(start.embedding, recipe.adversarial_reach) if recipe.adversarial_reach else None

        labels = start.sizes["decoder_size"], len(self._intents), list(self._tags)
        self.network = network(start.embedding, len(self._features), start.encoder, *labels, recipe.dropout)
        self.network.crf.requires_grad_(recipe.crf)
        if recipe.crf:
            self._limit_intents_to_their_tags(sentences)
        self.network.to("cuda" if torch.cuda.is_available() else "cpu")

    def batches(self, rng: random.Random) -> list[Batch]:
        lessons, names = self._lessons.epoch(rng)
        rng.shuffle(lessons)
        lessons.sort(key=lambda lesson: len(lesson.words))
        batches = [self._batch(lessons[at : at + BATCH_SIZE], names) for at in range(0, len(lessons), BATCH_SIZE)]
        rng.shuffle(batches)
        showings = (False, True) if self._adversary else (False,)
        return [batch._replace(again=again) for batch in batches for again in showings]

    def loss(self, batch: Batch) -> Tensor:
        pieces, intents, tags, finished = (part.to(self.network.features.device) for part in batch[:4])
        forced = None
        if self._recipe.teacher_forcing:
            forced = tags.masked_fill(torch.rand(tags.shape, device=tags.device) >= self._recipe.teacher_forcing, -1)
        with mixed_precision():
            logits = self.network(pieces, forced, self._adversary.nudge(pieces, batch.again) if self._adversary else 0)
        loss = functional.binary_cross_entropy_with_logits(
            logits.complete, (finished > 0).float(), (finished >= 0).float(), reduction="sum"
        )
        none = self._intents.get(NO_INTENT, -1)
        weights = torch.where((intents == none) & (intents[0] != none), JOINER_WEIGHT, 1.0).flatten()
        loss += weights @ functional.cross_entropy(logits.intents.flatten(0, 1), intents.flatten(), reduction="none")
        slot_loss = functional.cross_entropy(logits.slots.flatten(0, 1), tags.flatten(), reduction="sum")
        if self._recipe.crf and len(tagged := (batch.tags[0] >= 0).nonzero()[:, 0].to(tags.device)):
            # The words' own loss stays, since their distributions are fed back and reported as confidences.
            paths = self.network.crf.loss(logits.slots[:, tagged], tags[:, tagged], intents[0, tagged])
            slot_loss = 0.25 * slot_loss + paths
        return (loss + slot_loss) / BATCH_SIZE

    def dev_score(self) -> float | None:
        return fmean(score_results(self.parse(self._dev), self._dev).values()) if self._dev else None

    def model_file(self) -> ModelFile:
        results = self.parse(self._dev)
        right = [has_right_intents(*answer) for answer in zip(results, self._dev, strict=True)]
        file = self._file(*calibrate([result.confidence for result in results], right))
        shift = calibrating_shift(self._engine().parse_batch, [example.text for example in self._dev if example.intent])
        return replace(file, tensors=file.tensors | {"complete.bias": file.tensors["complete.bias"] + shift})

    def parse(self, examples: Sequence[Example]) -> list[Result]:
        return self._engine().parse_batch(example.text for example in examples)

    def _engine(self) -> SLUEngine:
        model = TaggerModel(self._file(Calibration(), threshold=0))
        return SLUEngine._around(model, reference.Network(model, self.network))

    def _file(self, calibration: Calibration, threshold: float) -> ModelFile:
        description = {
            **self._start.sizes,
            **{f"odds_{part}": value for part, value in calibration._asdict().items()},
            "preset": self._options.preset,
            "intents": list(self._intents),
            "tags": list(self._tags),
            "features": self._features,
            "names": self._names.stored(),
            "doubts": self._doubts.stored(),
            "joiners": self._joiners,
            "first_words": self._first_words,
            "threshold": threshold,
            "training_sample": self._training_sample,
            "vote_weight": int(self._recipe.majority_vote),
            "credit": self._options.credit,
            "vectors": self._start.vectors.credit if self._start.vectors else "",
        }
        tensors = {name: tensor.numpy() for name, tensor in self.network.tensors().items()}
        tensors |= self._values.tensors() | {"vocabulary": pack_word_list(self._start.vocabulary.pieces)}
        return ModelFile("tagger", description, tensors)

    def _batch(self, lessons: Sequence[Lesson], names: Names) -> Batch:
        count = max(len(lesson.words) for lesson in lessons)

        def padded(rows: Iterable[Iterable[int]]) -> Tensor:
            return torch.tensor([[*row, *[UNLEARNED] * count][:count] for row in rows]).T

        encoded = [(self._encoder.encode(words, list(map(key_of, words)), names), len(words)) for words, *_ in lessons]
        return Batch(
            self._hide_words(reference.stack_padded(encoded)),
            padded(map(self._intents.__getitem__, lesson.intents) for lesson in lessons),
            padded(map(self._tags.__getitem__, lesson.tags or ()) for lesson in lessons),
            padded(map(self._finished, lessons)),
        )

    def _finished(self, lesson: Lesson) -> list[int]:
        """A forward LSTM learns `complete` from every word; an encoder that sees ahead, only where it can't."""
        finished = list(map(int, lesson.finished or ()))
        if not self._sees_ahead:
            return finished
        return [UNLEARNED] * (len(finished) - 1) + finished[-1:] if lesson.cut_at_random else []

    def _hide_words(self, ids: Tensor) -> Tensor:
        """Some words become unknown ones, and keep their features."""
        is_piece = (ids >= 0) & (ids < len(self._start.vocabulary))
        rates = (self._unknown_rates[ids * is_piece] * is_piece).amax(2, keepdim=True)
        return ids.masked_fill(is_piece & (torch.rand(rates.shape) < rates), UNKNOWN)

    def _unknown_rate_of_pieces(self, words: list[str]) -> Tensor:
        """How often to hide a word, by its piece. Rare words are the most like those never seen."""
        counts = torch.ones(len(self._start.vocabulary))
        for word, count in Counter(words).items():
            counts[self._start.vocabulary.piece_ids(word)[0]] = count
        weight = self._recipe.rare_word_weight
        return self._recipe.unknown_rate + weight / (weight + counts)

    def _limit_intents_to_their_tags(self, sentences: Sequence[Sentence]) -> None:
        by_intent = self.network.crf.by_intent
        by_intent[:, 1:] = BARRED
        for intent, slot in {(intent, slot) for intent, stretches in sentences for slot, _ in stretches if slot}:
            by_intent[self._intents[intent], [self._tags[f"B-{slot}"], self._tags[f"I-{slot}"]]] = 0


def _sentences_with_words(dataset: Dataset) -> list[Sentence]:
    sentences = [sentence for sentence in map(Sentence.from_example, dataset.train) if sentence.stretches]
    if all(sentence.intent == NO_INTENT for sentence in sentences):
        raise DataError("No training example holds both a word and an intent. Check the data's text.")
    if wordless := len(dataset.train) - len(sentences):
        print(f"Left out {wordless} training examples that hold no word.", file=sys.stderr)
    return sentences


def _numbered(kind: str, labels: list[str]) -> dict[str, int]:
    if len(labels) > MAX_LABELS:
        raise DataError(f"The data has {len(labels):,} {kind}; a model holds at most {MAX_LABELS:,}. Check the labels.")
    return {label: index for index, label in enumerate(labels)}
