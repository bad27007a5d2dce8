"""The ablations of Qin et al. (2019), Tables 2 and 3. They can't be exported, so they are scored in torch."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from runtime import InputError, Result
from training.data import Dataset, load_for_scoring, load_for_training
from training.data.examples import Example
from training.loop import fit
from training.models.stack_propagation import Logits, StackPropagation
from training.options import Options
from training.run import Run
from training.tagger.learner import Batch, Learner
from training.tagger.scoring import score_results

from .tagger_accuracy import COLUMNS
from .timing import Table


class _Variant(StackPropagation):
    """The full model, in steps that a variant can replace."""

    tags_words = True

    def forward(self, pieces: Tensor, forced_tags: Tensor | None = None, nudge: Tensor | float = 0) -> Logits:
        whole = self.encode(pieces, nudge)
        encoded = self.dropout(whole)
        intents = self.detect(encoded, pieces[..., 0] >= 0)
        if self.tags_words:
            slots = self.slot(self.slot_inputs(pieces, encoded, intents.softmax(2).to(encoded.dtype)), forced_tags)
        else:
            slots = intents.new_zeros(*intents.shape[:2], self.slot.output.out_features)
        return Logits(intents, slots, self.complete(whole[..., : self.encoder.complete_size])[..., 0].float())

    def detect(self, encoded: Tensor, present: Tensor) -> Tensor:
        intents: Tensor = self.intent(encoded)
        return intents

    def slot_inputs(self, pieces: Tensor, encoded: Tensor, intents: Tensor) -> Tensor:
        return torch.cat([encoded, intents], 2)


class Oracle(_Variant):
    gold: Tensor  # each sentence's intent

    def slot_inputs(self, pieces: Tensor, encoded: Tensor, intents: Tensor) -> Tensor:
        return torch.cat([encoded, functional.one_hot(self.gold, intents.shape[2]).to(intents).expand_as(intents)], 2)


class Gated(_Variant):
    """The intent only scales the slot decoder's input, as in Goo et al. (2018)."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        width = sum(self.encoder.widths.values())
        self.spread, self.gate = nn.Linear(self.intent.output.out_features, width), nn.Linear(width, 1)

    def slot_inputs(self, pieces: Tensor, encoded: Tensor, intents: Tensor) -> Tensor:
        gate = self.gate((encoded + self.spread(intents)).tanh())
        return torch.cat([encoded + gate * encoded, torch.zeros_like(intents)], 2)


class Pipelined(_Variant):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.slot_encoder = deepcopy(self.encoder)

    def slot_inputs(self, pieces: Tensor, encoded: Tensor, intents: Tensor) -> Tensor:
        return torch.cat([self.dropout(self.slot_encoder(self._embed(pieces), pieces[..., 0] >= 0)), intents], 2)


class SentenceIntent(_Variant):
    """One intent for the sentence, from the last state of each direction."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.classifier = nn.Linear(self.encoder.widths["states"], self.intent.output.out_features)

    def detect(self, encoded: Tensor, present: Tensor) -> Tensor:
        size, last = self.encoder.complete_size, encoded[present.sum(0) - 1, torch.arange(encoded.shape[1])]
        logits: Tensor = self.classifier(torch.cat([last[:, :size], encoded[0, :, size : 2 * size]], 1))
        return logits.float().expand(len(encoded), -1, -1)


class WithoutAttention(_Variant):
    def encode(self, pieces: Tensor, nudge: Tensor | float = 0) -> Tensor:
        states = super().encode(pieces, nudge)[..., : self.encoder.widths["states"]]
        return functional.pad(states, (0, self.encoder.widths["context"]))


class LastHidden(SentenceIntent):
    tags_words = False


class TokenLevel(WithoutAttention):
    tags_words = False


Published = tuple[float | None, float | None, float | None]
SETS = ("snips", "atis")
# With the published scores on each set.
VARIANTS: dict[str, tuple[type[_Variant], Published, Published]] = {
    "Stack-Propagation": (_Variant, (94.2, 98.0, 86.9), (95.9, 96.9, 86.5)),
    "oracle intent": (Oracle, (96.1, None, None), (96.0, None, None)),
    "gate mechanism": (Gated, (92.2, 97.6, 82.4), (95.3, 96.2, 83.4)),
    "pipelined": (Pipelined, (90.8, 97.6, 81.8), (95.1, 96.1, 82.3)),
    "sentence-level intent": (SentenceIntent, (93.7, 97.5, 86.1), (95.5, 96.7, 85.8)),
    "LSTM, last hidden": (LastHidden, (None, 97.1, None), (None, 95.2, None)),
    "LSTM, token level": (TokenLevel, (None, 97.5, None), (None, 96.0, None)),
    "no self-attention": (WithoutAttention, (94.1, 97.8, 86.6), (95.6, 96.6, 86.2)),
}


class _Learner(Learner):
    def loss(self, batch: Batch) -> Tensor:
        self.network.gold = batch.intents[0].to(self.network.features.device)
        return super().loss(batch)

    def parse(self, examples: Sequence[Example]) -> list[Result]:
        if not isinstance(self.network, Oracle):
            return super().parse(examples)
        results: dict[Example, Result] = {}
        for intent, group in groupby(sorted(examples, key=lambda each: each.intent or ""), lambda each: each.intent):
            self.network.gold = torch.tensor([self._intents.get(intent or "", 0)], device=self.network.features.device)
            alike = list(group)
            results |= zip(alike, super().parse(alike), strict=True)
        return [results[example] for example in examples]


def scores(variant: str, dataset: Dataset, test: Sequence[Example], run: Run, epochs: int | None) -> dict[str, float]:
    torch.manual_seed(0)
    learner = _Learner(dataset, Options("paper", epochs=epochs), VARIANTS[variant][0])
    fit(learner, run, seed=0)
    return score_results(learner.parse(test), test)


def tables(data: Path, runs: Path, rows: Sequence[str] = SETS, epochs: int | None = None) -> list[Table]:
    if unknown := set(rows) - set(SETS):
        raise InputError(f"There is no row {min(unknown)!r}. Choose from: {', '.join(SETS)}.")
    made = []
    for name in rows:
        dataset, (_, test) = load_for_training([data / name], quiet=True), load_for_scoring(data / name)
        table = Table(f"Ablations on the {name} test set, in floats" + (f", {epochs} epochs" if epochs else ""))
        for variant, (network, *published) in VARIANTS.items():
            found = scores(variant, dataset, test, Run(runs / f"{name}-{network.__name__}-{epochs or 'full'}"), epochs)
            for (key, column), figure in zip(COLUMNS.items(), published[SETS.index(name)], strict=False):
                if figure is not None:
                    table.rows.setdefault(variant, {}).update({column: found[key], f"paper's {column}": figure})
        made.append(table)
    return made
