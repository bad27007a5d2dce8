"""Teaching the act CNN."""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from runtime.pointer.encoding import Words, values_of
from runtime.pointer.labels import CUES, HEARD, LISTED, MENTIONED, Labels, Triple
from runtime.pointer.network import END, UNKNOWN
from runtime.pointer.selection import Selector

from ..loop import mixed_precision
from ..models.act_cnn import ActCNN, Hypotheses
from .inventory import Inventory
from .recipes import Recipe
from .reference import windows
from .utterances import Utterance

# How often a turn is shown in a poorer or a cleaner form, so that one model serves every kind of input.
BEST_ONLY, TRANSCRIPT, NO_CONTEXT, ACT_LOST = 0.2, 0.1, 0.15, 0.1
IMPOSSIBLE = -1e9  # a log probability
PRIOR, FIRST_GAIN = -4.0, 3.0  # logits


class View(NamedTuple):
    """One form of a turn's words, and its labels."""

    ids: NDArray[np.int64]  # each hypothesis between ENDs
    logs: list[float]  # of the probabilities of the hypotheses that have words
    silence: float  # and of the empty one
    heard: list[list[int]]  # for each hypothesis, the triples whose values it holds
    lone: bool
    targets: list[int]


class Shown(NamedTuple):
    view: View
    features: list[int]
    mentioned: list[int]  # the triples whose values the system has just said


class ActTeacher(nn.Module):
    """The CNN gives terms, and each score is a sum of some, so that rare triples learn from their relatives."""

    def __init__(self, inventory: Inventory, recipe: Recipe, hiding_rates: Tensor) -> None:
        super().__init__()
        self._inventory, self._extended, self._hiding_rates = inventory, recipe.extended, hiding_rates
        labels = inventory.labels
        self._selector = Selector(labels, recipe.cuts)
        self._targets = {label: index for index, label in enumerate([*labels.triples, *labels.pairs])}
        gains = {pair: labels.first_gain(index) for index, pair in enumerate(labels.pairs)}
        self._gains = torch.tensor(
            [gains.get((act, slot or ""), 0) for act, slot, _ in labels.triples], dtype=torch.long
        )
        self._terms, self._firsts = _terms(labels, recipe.extended)
        self._offsets = torch.tensor(
            [PRIOR] * len(self._targets) + [FIRST_GAIN * (cue == HEARD) for cue in range(CUES)] * len(labels.pairs)
        )
        # The last feature marks a transcript, which is cleaner than anything that a deployed model hears.
        counts = inventory.counts._replace(outputs=int(self._terms.max()) + 1, features=inventory.counts.features + 1)
        self.cnn = ActCNN(recipe.sizes, counts, recipe.dropout, recipe.embedding_dropout)
        nn.init.zeros_(self.cnn.context.weight)  # so that a feature seldom seen does little
        self.sharpness = nn.Parameter(torch.tensor(0.0))  # a logit
        self._views: dict[tuple[int, str], View] = {}

    def epoch(self, rng: random.Random) -> list[Shown]:
        shown = [self._show(index, rng) for index in range(len(self._inventory.utterances))]
        rng.shuffle(shown)
        return [turn for turn in shown if turn.view.logs]

    def loss(self, batch: Sequence[Shown]) -> Tensor:
        targets = _marks([turn.view.targets for turn in batch], len(self._targets))
        return functional.binary_cross_entropy_with_logits(self.logits(batch), targets, reduction="sum")

    def logits(self, batch: Sequence[Shown]) -> Tensor:
        """`Selector.logits` for a batch, with gradients."""
        views = [turn.view for turn in batch]
        stream = torch.from_numpy(np.concatenate([view.ids for view in views]))
        hidden = torch.rand(len(self._hiding_rates)) < self._hiding_rates * self.training
        weights = self._weights(views)
        context = _marks([turn.features for turn in batch], self.cnn.context.in_features)
        with mixed_precision():
            terms = self.cnn(Hypotheses(*windows(stream.masked_fill(hidden[stream], UNKNOWN)), weights), context)
        scores = self._sum_terms(terms.T).T + self._offsets
        logits = scores[:, : len(self._targets)]
        if self._extended and self._inventory.labels.pairs:
            heard = weights @ _marks([triples for view in views for triples in view.heard], len(self._gains))
            mentioned = _marks([turn.mentioned for turn in batch], len(self._gains))
            cues = {HEARD: heard, LISTED: heard > 0, MENTIONED: mentioned}
            boosts = torch.stack([strength * scores[:, self._gains + cue] for cue, strength in cues.items()]).sum(0)
            logits = logits + functional.pad(boosts, (0, len(self._inventory.labels.pairs)))
        return logits

    @torch.no_grad()
    def tensors(self) -> dict[str, Tensor]:
        tensors = self.cnn.stored()
        tensors["acts.context"] = tensors["acts.context"][:-1]
        tensors["acts.output"] = self._sum_terms(tensors["acts.output"])
        tensors["acts.output_bias"] = self._sum_terms(tensors["acts.output_bias"][:, None])[:, 0] + self._offsets
        if not self._extended:  # no gains were learnt
            tensors["acts.output"][len(self._targets) :] = tensors["acts.output_bias"][len(self._targets) :] = 0
        return tensors

    def _sum_terms(self, rows: Tensor) -> Tensor:
        return functional.embedding_bag(self._terms, rows.contiguous(), self._firsts, mode="sum")

    def _show(self, index: int, rng: random.Random) -> Shown:
        utterance = self._inventory.utterances[index]
        draw = rng.random()
        form = "transcript" if utterance.transcript and draw < TRANSCRIPT else "best" if draw > 1 - BEST_ONLY else "all"
        if (index, form) not in self._views:
            self._views[index, form] = self._view(_in_form(utterance, form), utterance.acts)
        view = self._views[index, form]
        context = () if rng.random() < NO_CONTEXT else [act for act in utterance.context if rng.random() >= ACT_LOST]
        features = self._inventory.encoder.feature_ids(context, view.lone)
        if form == "transcript":
            features.append(self._inventory.counts.features)
        return Shown(view, features, self._triples_with(values_of(context)))

    def _triples_with(self, values: Iterable[Words]) -> list[int]:
        return [triple for value in values for triple, _ in self._selector.triples_with(value)]

    def _view(self, hypotheses: dict[Words, float], acts: Sequence[Triple]) -> View:
        inventory, spoken = self._inventory, list(filter(None, hypotheses))
        ids = np.array([found for words in spoken for found in (END, *inventory.encoder.word_ids(words, {}), END)])
        labels = [*acts, *(act[:2] for act in acts if act[2] is not None)]
        return View(
            np.where(ids < inventory.counts.words, ids, UNKNOWN).astype(np.int64),
            np.log([hypotheses[words] for words in spoken]).tolist(),
            float(np.log(hypotheses[()])) if () in hypotheses else IMPOSSIBLE,
            [self._triples_with(self._selector.values_within(words)) for words in spoken],
            len(hypotheses) == 1,
            [self._targets[label] for label in labels if label in self._targets],
        )

    def _weights(self, views: Sequence[View]) -> Tensor:
        """`encoding.sharpen` for a batch, with a gradient for the sharpness: (turns, hypotheses)."""
        turns = torch.tensor([index for index, view in enumerate(views) for _ in view.logs])
        logs = torch.tensor([log for view in views for log in view.logs])
        table = torch.where(turns == torch.arange(len(views))[:, None], logs, IMPOSSIBLE)
        table = torch.cat([table, torch.tensor([[view.silence] for view in views])], 1)
        return (table * self.sharpness.sigmoid()).softmax(1)[:, :-1]


def _in_form(utterance: Utterance, form: str) -> dict[Words, float]:
    if form == "all":
        return utterance.hypotheses
    return {utterance.best if form == "best" else utterance.transcript or (): 1.0}


def _marks(rows: Sequence[Sequence[int]], width: int) -> Tensor:
    """1 in the columns that each row lists."""
    table = np.zeros(len(rows) * width, np.float32)
    table[[index * width + column for index, row in enumerate(rows) for column in row]] = 1
    return torch.from_numpy(table).view(len(rows), width)


def _terms(labels: Labels, shared: bool) -> tuple[Tensor, Tensor]:
    """Each score's terms, end to end, and where each score's begin."""
    relatives: list[Sequence[object]] = [
        *(
            [act, (act, slot, value is None), ("value", value) if value else ("slot", slot)]
            for act, slot, value in labels.triples
        ),
        *([act, (act, slot, False)] for act, slot in labels.pairs),
        *([] for _ in range(CUES * len(labels.pairs))),
    ]
    numbers: dict[object, int] = {}
    terms = [
        [numbers.setdefault(term, len(numbers)) for term in (own, *(others if shared else ()))]
        for own, others in enumerate(relatives)
    ]
    lengths = torch.tensor(list(map(len, terms)))
    return torch.tensor([term for row in terms for term in row]), lengths.cumsum(0) - lengths
