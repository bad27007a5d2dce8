"""The paper's encoder: a BiLSTM beside self-attention."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from runtime.tagger.model import Sizes

from .dropout import Dropout


class SelfAttention(nn.Module):
    """With `key_size`, the paper's separate query and key maps; without, their product as one matrix."""

    def __init__(self, inputs: int, outputs: int, key_size: int | None) -> None:
        super().__init__()
        self.query = nn.Linear(inputs, key_size or inputs, bias=False)
        self.key = nn.Linear(inputs, key_size, bias=False) if key_size else None
        self.value = nn.Linear(inputs, outputs, bias=False)
        self.scale = 1 / math.sqrt(key_size or inputs)

    def folded_query(self) -> Tensor:
        return (self.key.weight.T @ self.query.weight if self.key else self.query.weight) * self.scale

    def forward(self, words: Tensor, present: Tensor) -> Tensor:
        words = words.transpose(0, 1)
        scores = functional.linear(words, self.folded_query()) @ words.mT
        context: Tensor = scores.float().masked_fill(~present.T[:, None], -math.inf).softmax(2) @ self.value(words)
        return context.transpose(0, 1)


class SelfAttentiveEncoder(nn.Module):
    def __init__(self, sizes: Sizes, key_size: int | None = None, dropout: float = 0.0) -> None:
        super().__init__()
        self.widths = {"states": 2 * sizes.encoder_size, "context": sizes.attention_size}
        self.complete_size = sizes.encoder_size  # the forward state, which has seen only a prefix
        self.dropout = Dropout(dropout)
        # Not one bidirectional LSTM: it would read the padding, or need packing, which loses the fused CPU kernel.
        self.ahead, self.behind = (nn.LSTM(sizes.embedding_size, sizes.encoder_size) for _ in range(2))
        self.attention = SelfAttention(sizes.embedding_size, sizes.attention_size, key_size)

    def forward(self, words: Tensor, present: Tensor) -> Tensor:
        positions, columns = (torch.arange(size, device=words.device) for size in present.shape)
        mirrored = torch.where(present, present.sum(0) - 1 - positions[:, None], positions[:, None])
        rows = (mirrored * len(columns) + columns).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, rows).view_as(values)

        words = self.dropout(words)
        ahead, behind = self.ahead(words)[0], reverse(self.behind(reverse(words))[0])
        return torch.cat([ahead, behind, self.attention(words, present).to(ahead.dtype)], 2)

    def stored(self) -> dict[str, Tensor]:
        """Views of the parameters, under the model file's names."""
        views = {f"attention.{name}": getattr(self.attention, name).weight for name in ("query", "value")}
        for name, lstm in self._lstms().items():
            views |= lstm_views(name, lstm, {"input": lstm.input_size})
        return views

    def folded(self) -> dict[str, Tensor]:
        """Where the model file holds one tensor for several parameters."""
        biases = {f"{name}.bias": lstm_bias(lstm) for name, lstm in self._lstms().items()}
        return biases | {"attention.query": self.attention.folded_query()}

    def _lstms(self) -> dict[str, nn.LSTM]:
        return {"forward": self.ahead, "backward": self.behind}


def lstm_views(name: str, lstm: nn.LSTM, inputs: dict[str, int]) -> dict[str, Tensor]:
    """`inputs` names the parts of the input, and gives their widths."""
    weight, recurrent, bias, _ = lstm.all_weights[0]
    parts = dict(zip(inputs, weight.split(list(inputs.values()), 1), strict=True))
    return {f"{name}.{part}": view for part, view in (parts | {"recurrent": recurrent, "bias": bias}).items()}


def lstm_bias(lstm: nn.LSTM) -> Tensor:
    return lstm.all_weights[0][2] + lstm.all_weights[0][3]
