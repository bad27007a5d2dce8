"""The torch network behind the backends' interface: it scores dev sets, and is what every backend is tested against."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from runtime.pointer import arrays
from runtime.pointer.model import WIDTH, PointerModel
from runtime.pointer.network import END, Heard, PointerNetwork, Reading, value_places

from ..models.act_cnn import ActCNN, Hypotheses
from ..models.pointer_generator import PointerGenerator

BATCH = 128


class Network(PointerNetwork):
    def __init__(self, model: PointerModel) -> None:
        self._steps, self._features = model.steps, model.counts.features
        with torch.random.fork_rng(devices=[]):  # the initial weights must not use up training's random numbers
            self.acts = ActCNN(model.sizes, model.counts).requires_grad_(False).eval()
            self.pointer = PointerGenerator(model.sizes, model.counts).requires_grad_(False).eval()
        for name, view in (self.acts.stored() | self.pointer.stored()).items():
            view.copy_(torch.tensor(model.weights.floats(name)))

    def read(self, turn: Heard) -> Reading:
        return self.read_batch([turn])[0]

    @torch.inference_mode()
    def read_batch(self, turns: Sequence[Heard]) -> list[Reading]:
        scores = [row for first in range(0, len(turns), BATCH) for row in self.score(turns[first : first + BATCH])]
        sentences = [first_hypothesis(turn) for turn in turns]
        by_length = defaultdict(list)
        for sentence in dict.fromkeys(sentences):
            by_length[len(sentence)].append(sentence)
        decoded: dict[tuple[int, ...], Reading] = {}
        for group in by_length.values():
            decoded.update(zip(group, self._decode(torch.tensor(group)), strict=True))
        return [decoded[sentence]._replace(scores=row) for sentence, row in zip(sentences, scores, strict=True)]

    def score(self, turns: Sequence[Heard]) -> list[list[float]]:
        stream = np.concatenate([np.frombuffer(turn.words, np.int32)[:-1] for turn in turns])
        weights = torch.block_diag(*(torch.tensor(arrays.weights(turn)) for turn in turns))
        context = torch.zeros(len(turns), self._features)
        for row, turn in zip(context, turns, strict=True):
            row[arrays.context(turn).tolist()] = 1
        scores: list[list[float]] = self.acts(Hypotheses(*windows(torch.tensor(stream)), weights), context).tolist()
        return scores

    def _decode(self, words: Tensor) -> list[Reading]:
        """Greedily. The readings have no scores."""
        memory, state = self.pointer.encode(words)
        chosen: list[torch.return_types.max] = []
        ended = torch.zeros(len(words), dtype=torch.bool)
        previous = words.new_full((len(words),), END)
        while len(chosen) < self._steps and not ended.all():
            distribution, state = self.pointer.step(memory, state, previous)
            chosen.append(distribution.max(1))
            previous = chosen[-1].indices
            ended |= previous == END
        probabilities, tokens = (torch.stack(part, 1) for part in zip(*chosen, strict=True))
        rows = [row[: row.index(END) + 1] if END in row else row for row in tokens.tolist()]
        slots = iter(self.pointer.slot_logits(words, tokens, *memberships(rows, tokens.shape[1])).softmax(1).tolist())
        complete = self.pointer.completeness(memory)[:, -1].sigmoid().tolist()
        return [
            Reading((), row, masses[: len(row)], [next(slots) for _ in value_places(row)], finished)
            for row, masses, finished in zip(rows, probabilities.tolist(), complete, strict=True)
        ]


def first_hypothesis(turn: Heard) -> tuple[int, ...]:
    ids = memoryview(turn.words).cast("i").tolist()
    return tuple(ids[1 : ids.index(END, 1)])


def windows(stream: Tensor) -> tuple[Tensor, Tensor]:
    """The windows and lengths of hypotheses that each lie between ENDs."""
    lengths = (stream == END).nonzero()[:, 0].diff() - 1
    return stream.long().unfold(0, WIDTH, 1)[stream[1:-1] != END], lengths[lengths > 0]


def memberships(rows: Sequence[Sequence[int]], width: int) -> tuple[Tensor, Tensor]:
    """For every value in these rows of tokens: its row, and a mask of its places."""
    found = [(index, place.start, place.stop) for index, row in enumerate(rows) for place in value_places(row)]
    owners, starts, stops = torch.tensor(found, dtype=torch.long).view(-1, 3).T
    places = torch.arange(width)
    return owners, (starts[:, None] <= places) & (places < stops[:, None])
