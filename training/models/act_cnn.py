"""The CNN for dialogue acts: each hypothesis is pooled alone, the pools are mixed by weight, and context is added."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from runtime.pointer.model import WIDTH, Counts, Sizes
from runtime.pointer.network import UNKNOWN

from .dropout import Dropout

ROWS = 64  # distinct windows are padded to a multiple of this, as every new shape costs torch a compilation


class Hypotheses(NamedTuple):
    """Those of a whole batch, end to end."""

    windows: Tensor  # (words, WIDTH): each word's id between its neighbours'
    lengths: Tensor  # (hypotheses,), none of them 0
    weights: Tensor  # (turns, hypotheses); 0 where a hypothesis is another turn's


class ActCNN(nn.Module):
    def __init__(self, sizes: Sizes, counts: Counts, dropout: float = 0.0, word_dropout: float = 0.0) -> None:
        super().__init__()
        self.embedding = nn.Embedding(counts.words, sizes.act_embedding_size)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.filters = nn.Linear(WIDTH * sizes.act_embedding_size, sizes.act_filters)
        self.hidden = nn.Linear(sizes.act_filters, sizes.act_hidden_size)
        self.context = nn.Linear(counts.features, sizes.act_hidden_size, bias=False)
        self.output = nn.Linear(sizes.act_hidden_size, counts.outputs)
        self.dropout, self.word_dropout = Dropout(dropout), Dropout(word_dropout)

    def forward(self, hypotheses: Hypotheses, context: Tensor) -> Tensor:
        """`context` is (turns, features), 1 where a feature is present."""
        hidden = self.hidden(self.dropout(self._pool(hypotheses))) + self.context(context)
        scores: Tensor = self.output(self.dropout(hidden.relu()))
        return scores.float()

    def _pool(self, hypotheses: Hypotheses) -> Tensor:
        windows, lengths, weights = hypotheses
        words = self.embedding.num_embeddings
        windows = windows.masked_fill(windows >= words, UNKNOWN)
        # The hypotheses of a turn share most of their windows, so each is filtered once.
        places = words ** torch.arange(WIDTH)
        keys, which = (windows * places).sum(1).unique(return_inverse=True)
        distinct = functional.pad(keys, (0, -len(keys) % ROWS))[:, None] // places % words
        features = self.filters(self.word_dropout(self.embedding(distinct)).flatten(1)).relu().float()
        with torch.autocast("cpu", enabled=False):
            # embedding_bag finds the maxima with no padding; its own gradient is far slower than gather's.
            winners = torch.embedding_bag(features.detach(), which, lengths.cumsum(0) - lengths, False, 2)[3]
            pooled: Tensor = weights @ features.gather(0, winners)
        return pooled

    def stored(self) -> dict[str, Tensor]:
        """Views of the parameters, under the model file's names."""
        return {
            "acts.embedding": self.embedding.weight,
            "acts.filters": self.filters.weight,
            "acts.filter_bias": self.filters.bias,
            "acts.hidden": self.hidden.weight,
            "acts.hidden_bias": self.hidden.bias,
            "acts.context": self.context.weight.T,
            "acts.output": self.output.weight,
            "acts.output_bias": self.output.bias,
        }
