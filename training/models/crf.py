"""A linear-chain CRF over the slot decoder's outputs. The runtime decodes it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from runtime.tagger.model import bars

_FLOOR = 1e-12  # keeps every legal path's mass above zero in float32


class CRF(nn.Module):
    by_intent: Tensor
    first_bars: Tensor
    between_bars: Tensor

    def __init__(self, intents: int, tags: Sequence[str]) -> None:
        super().__init__()
        self.first = nn.Parameter(torch.zeros(len(tags)))
        self.between = nn.Parameter(torch.zeros(len(tags), len(tags)))
        self.last = nn.Parameter(torch.zeros(len(tags)))
        self.register_buffer("by_intent", torch.zeros(intents, len(tags)))
        for name, barred in zip(("first_bars", "between_bars"), bars(tags), strict=True):
            self.register_buffer(name, torch.from_numpy(barred), persistent=False)

    def loss(self, logits: Tensor, tags: Tensor, intents: Tensor) -> Tensor:
        """Summed negative log likelihood. `logits` is (words, batch, tags)."""
        emissions = (logits + self.by_intent[intents]).softmax(2) + _FLOOR
        first, between = self.first + self.first_bars, self.between + self.between_bars
        gold = emissions.gather(2, tags[..., None]).log().sum()
        gold = gold + first[tags[0]].sum() + between[tags[:-1], tags[1:]].sum() + self.last[tags[-1]].sum()
        # The forward algorithm on rescaled masses: a matrix product a word, where log space needs tags² exponentials.
        moves, mass, totals = between.exp(), first.exp(), []
        for position, emission in enumerate(emissions):
            mass = (mass @ moves if position else mass) * emission
            totals.append(mass.sum(1, keepdim=True))
            mass = mass / totals[-1]
        return torch.stack(totals).log().sum() + (mass @ self.last.exp()).log().sum() - gold
