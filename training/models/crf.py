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
        """Summed negative log likelihood. `logits` is (words, batch, tags); `tags` is negative in the padding."""
        present, tags = tags >= 0, tags.clamp(min=0)
        ends = present.sum(0) - 1, torch.arange(len(intents), device=tags.device)
        emissions = (logits + self.by_intent[intents]).softmax(2) + _FLOOR
        first, between = self.first + self.first_bars, self.between + self.between_bars
        steps = torch.cat([first[tags[:1]], between[tags[:-1], tags[1:]]])
        gold = steps + emissions.gather(2, tags[..., None])[..., 0].log()
        # The forward algorithm on rescaled masses: a matrix product a word, where log space needs tags² exponentials.
        moves, masses, totals = between.exp(), [first.exp()], []
        for position, emission in enumerate(emissions):
            mass = (masses[-1] @ moves if position else masses[0]) * emission
            totals.append(mass.sum(1))
            masses.append(mass / totals[-1][:, None])
        ways_out = (torch.stack(masses[1:])[ends] @ self.last.exp()).log() - self.last[tags[ends]]
        return ((torch.stack(totals).log() - gold) * present).sum() + ways_out.sum()
