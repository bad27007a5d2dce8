"""A BERT-style encoder that takes a vector for each word. Its parameters have the model file's names."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from runtime.tagger.transformer import NORM_EPSILON, WINDOW, TransformerSizes

from .dropout import Dropout

_DROPOUT = 0.1


class _Layer(nn.Module):
    def __init__(self, width: int, sizes: TransformerSizes) -> None:
        super().__init__()
        self.heads, self.dropout = sizes.heads, Dropout(_DROPOUT)
        self.attend, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, sizes.inner_size), nn.Linear(sizes.inner_size, width)
        self.mixed_norm, self.norm = (nn.LayerNorm(width, NORM_EPSILON) for _ in range(2))

    def forward(self, tokens: Tensor, visible: Tensor) -> Tensor:
        queries, keys, values = self.attend(tokens).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        heard = functional.scaled_dot_product_attention(queries, keys, values, visible[:, None, None])
        tokens = self.mixed_norm(tokens + self.dropout(self.mix(heard.transpose(1, 2).flatten(2))))
        output: Tensor = self.norm(tokens + self.dropout(self.narrow(functional.gelu(self.widen(tokens)))))
        return output


class Transformer(nn.Module):
    def __init__(self, width: int, sizes: TransformerSizes) -> None:
        super().__init__()
        self.sizes, self.widths, self.complete_size = sizes, {"states": width}, width
        self.ends, self.positions = nn.Parameter(torch.zeros(2, width)), nn.Parameter(torch.zeros(WINDOW + 2, width))
        self.norm, self.dropout = nn.LayerNorm(width, NORM_EPSILON), Dropout(_DROPOUT)
        self.layers = nn.ModuleList(_Layer(width, sizes) for _ in range(sizes.layers))

    @classmethod
    @torch.no_grad()
    def from_bert(cls, bert: Any, ends: tuple[int, int]) -> "Transformer":
        config, given = bert.config, bert.embeddings
        sizes = TransformerSizes(config.num_hidden_layers, config.num_attention_heads, config.intermediate_size)
        encoder = cls(config.hidden_size, sizes)
        sources = {"norm": [given.LayerNorm]}
        for index, layer in enumerate(bert.encoder.layer):
            attention, mixed = layer.attention.self, layer.attention.output
            parts = {
                "attend": [attention.query, attention.key, attention.value],
                "mix": [mixed.dense],
                "mixed_norm": [mixed.LayerNorm],
                "widen": [layer.intermediate.dense],
                "narrow": [layer.output.dense],
                "norm": [layer.output.LayerNorm],
            }
            sources |= {f"layers.{index}.{name}": modules for name, modules in parts.items()}
        state = {
            f"{name}.{part}": torch.cat([getattr(module, part) for module in modules])
            for name, modules in sources.items()
            for part in ("weight", "bias")
        }
        state["ends"] = given.word_embeddings.weight[list(ends)]
        state["positions"] = given.position_embeddings.weight[: WINDOW + 2] + given.token_type_embeddings.weight[0]
        encoder.load_state_dict(state)
        return encoder

    def forward(self, words: Tensor, present: Tensor) -> Tensor:
        windows = zip(words.split(WINDOW), present.split(WINDOW), strict=True)
        return torch.cat([self._read(part.transpose(0, 1), shown.T).transpose(0, 1) for part, shown in windows])

    def _read(self, words: Tensor, present: Tensor) -> Tensor:
        # Both ends come first, so that padding needs no care; the closing one takes the position after the last word.
        ends = self.ends + self.positions[(present.sum(1, keepdim=True) + 1) * torch.arange(2, device=words.device)]
        tokens = self.dropout(self.norm(torch.cat([ends, words + self.positions[1 : words.shape[1] + 1]], 1)))
        visible = functional.pad(present, (2, 0), value=True)
        for layer in self.layers:
            tokens = layer(tokens, visible)
        states: Tensor = tokens[:, 2:]
        return states

    def stored(self) -> dict[str, Tensor]:
        return dict(self.named_parameters())

    def folded(self) -> dict[str, Tensor]:
        return {}
