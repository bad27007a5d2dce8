"""Dropout that draws a random byte for each value, where torch's draws a double: a tenth of a step's time on a CPU."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    def __init__(self, rate: float) -> None:
        super().__init__()
        self._dropped = round(256 * rate)

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self._dropped):
            return values
        bits = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device).random_(-(2**63), None)
        kept = bits.view(torch.uint8)[: values.numel()].view(values.shape) >= self._dropped
        return values * kept.to(values.dtype) * (256 / (256 - self._dropped))
