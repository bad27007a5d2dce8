"""The pointer-generator's side of the training loop. The act CNN and the decoder share no weights, only its steps."""

import random
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor, nn

from runtime.inputs import weigh_hypotheses
from runtime.model_file import ModelFile, pack_word_list
from runtime.pointer.model import PointerModel
from runtime.pointer.network import MARKS
from runtime.results import Resolver
from runtime.values import SlotValues, Values

from ..data import Dataset
from ..options import Options
from . import reference
from .acts import ActTeacher, Shown
from .inventory import Inventory
from .recipes import recipe_for
from .scoring import score_results
from .values import Encoded, ValueTeacher


class Batch(NamedTuple):
    turns: list[Shown]
    sentences: list[Encoded]


class Learner:
    def __init__(self, dataset: Dataset, options: Options) -> None:
        self._dev, self._options = dataset.dev, options
        self._recipe = recipe = recipe_for(options.preset, len(dataset.train))
        self.schedule = replace(recipe.schedule, epochs=options.epochs or recipe.schedule.epochs)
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
        model = PointerModel(self.model_file())
        turns = [(weigh_hypotheses(turn.hypotheses), turn.context) for turn in self._dev]
        parser = model.parser(reference.Network(model), threshold=0)
        results = parser.parse_turns(turns, bytes([1]) * len(model.intents), Resolver())
        return score_results(results, self._dev)["slu_f1"]

    def model_file(self) -> ModelFile:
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
            "copy_cut": recipe.cuts.copy,
            "whole": int(recipe.cuts.whole),
            "threshold": 0,  # the cuts already turn unlikely acts away
            "credit": self._options.credit,
        }
        weights = self._acts.tensors() | self._values.tensors()
        tensors = {name: tensor.detach().contiguous().numpy() for name, tensor in weights.items()}
        tensors["vocabulary"] = pack_word_list(inventory.vocabulary)
        values = Values({slot: SlotValues("open", listed) for slot, listed in inventory.labels.values.items()})
        return ModelFile("pointer", description, tensors | values.tensors())

    def _hiding_rates(self) -> Tensor:
        """How often each word is shown as unknown. Rare words are the most like those never seen."""
        inventory, recipe = self._inventory, self._recipe
        counts = torch.tensor([inventory.word_counts[word] for word in inventory.vocabulary])
        rates = recipe.unknown_rate + recipe.rare_word_weight / (recipe.rare_word_weight + counts)
        rates[: len(MARKS)] = 0
        return rates
