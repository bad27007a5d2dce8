"""The pointer-generator's side of the training loop. The act CNN and the decoder share no weights, only its steps."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from runtime.inputs import weigh_hypotheses
from runtime.model_file import ModelFile, pack_word_list
from runtime.pointer.encoding import spell
from runtime.pointer.model import PointerModel
from runtime.pointer.network import MARKS, Heard, Reading
from runtime.results import Resolver, Result
from runtime.values import SlotValues, Values

from ..data import Dataset
from ..options import Options
from . import reference
from .acts import ActTeacher, Shown
from .inventory import Inventory
from .recipes import recipe_for
from .scoring import meant, score_results, understood
from .values import Encoded, ValueTeacher

COPY_CUTS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8)
NEW_VALUE_WORTH = 5  # in wrong ones: a wrong value can be asked about or looked up, and a missed one is lost


class _Remembering(reference.Network):
    """Reads the dev set once, however many cuts are tried on it."""

    _readings: list[Reading] | None = None

    def read_batch(self, turns: Sequence[Heard]) -> list[Reading]:
        self._readings = self._readings or super().read_batch(turns)
        return self._readings


class Batch(NamedTuple):
    turns: list[Shown]
    sentences: list[Encoded]


class Learner:
    def __init__(self, dataset: Dataset, options: Options) -> None:
        self._dev, self._options, self._language = dataset.dev, options, options.language or dataset.language
        self._recipe = recipe = recipe_for(options, len(dataset.train))
        self.schedule = recipe.schedule
        self._inventory = Inventory(dataset.train, recipe)
        self._acts = ActTeacher(self._inventory, recipe, self._hiding_rates())
        self._values = ValueTeacher(self._inventory, recipe, self._hiding_rates())
        self.network: nn.Module = nn.ModuleList([self._acts, self._values])

    def batches(self, rng: random.Random) -> list[Batch]:
        turns, groups = self._acts.epoch(rng), self._values.epoch(rng)
        return [Batch(turns[index :: len(groups)], sentences) for index, sentences in enumerate(groups)]

    def loss(self, batch: Batch) -> Tensor:
        loss = self._values.loss(batch.sentences)
        return (loss + self._acts.loss(batch.turns) if batch.turns else loss) / self._recipe.batch_size

    def dev_score(self) -> float | None:
        if not self._dev:
            return None
        (results,) = self._parse_dev([max(COPY_CUTS) if self._recipe.extended else self._recipe.cuts.copy])
        return score_results(results, self._dev)["slu_f1"]

    def model_file(self) -> ModelFile:
        return self._file(self._copy_cut() if self._dev and self._recipe.extended else self._recipe.cuts.copy)

    def _copy_cut(self) -> float:
        """A rare word may be a new value or a mishearing. The dev set shows how often each happens."""
        known = {(act, slot, spell(value or "")) for act, slot, value in self._inventory.labels.triples}
        worth = []
        for results in self._parse_dev(COPY_CUTS):
            copied = [
                triple in meant(turn)
                for result, turn in zip(results, self._dev, strict=True)
                for triple in understood(result)
                if triple[2] and triple not in known
            ]
            worth.append(NEW_VALUE_WORTH * copied.count(True) - copied.count(False))
        # Where the dev set can't tell them apart, the one nearest the recipe's.
        best = [cut for cut, gained in zip(COPY_CUTS, worth, strict=True) if gained == max(worth)]
        return min(best, key=lambda cut: abs(cut - self._recipe.cuts.copy))

    def _parse_dev(self, copy_cuts: Sequence[float]) -> Iterator[list[Result]]:
        models = [PointerModel(self._file(cut)) for cut in copy_cuts]
        network = _Remembering(models[0])
        turns = [(weigh_hypotheses(turn.hypotheses), turn.context) for turn in self._dev]
        for model in models:
            yield model.parser(network, threshold=0).parse_turns(turns, bytes([1]) * len(model.intents), Resolver())

    def _file(self, copy_cut: float) -> ModelFile:
        inventory, recipe = self._inventory, self._recipe
        description = {
            **recipe.sizes._asdict(),
            "preset": self._options.preset,
            "triples": inventory.labels.triples,
            "pairs": inventory.labels.pairs,
            "slot_values": inventory.labels.values,
            "features": inventory.features,
            "generated": inventory.counts.generated,
            "steps": inventory.steps,
            "hypotheses": recipe.hypotheses,
            "sharpness": round(self._acts.sharpness.sigmoid().item(), 4),
            "act_cut": recipe.cuts.act,
            "copy_cut": copy_cut,
            "whole": int(recipe.cuts.whole),
            "threshold": 0,  # the cuts already turn unlikely acts away
            "credit": self._options.credit,
        }
        weights = self._acts.tensors() | self._values.tensors()
        tensors = {name: tensor.detach().contiguous().numpy() for name, tensor in weights.items()}
        tensors["vocabulary"] = pack_word_list(inventory.vocabulary)
        values = Values(
            {slot: SlotValues("open", listed) for slot, listed in inventory.labels.values.items()}, self._language
        )
        return ModelFile("pointer", description, tensors | values.tensors())

    def _hiding_rates(self) -> Tensor:
        """How often each word is shown as unknown. Rare words are the most like those never seen."""
        inventory, recipe = self._inventory, self._recipe
        counts = torch.tensor([inventory.word_counts[word] for word in inventory.vocabulary])
        rates = recipe.unknown_rate + recipe.rare_word_weight / (recipe.rare_word_weight + counts)
        rates[: len(MARKS)] = 0
        return rates
