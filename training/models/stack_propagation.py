"""Stack-Propagation (Qin et al., 2019). Tensors are (words, batch, ...), with shorter sentences padded at the end."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from runtime.tagger.model import Sizes, TaggerModel

from .crf import CRF
from .dropout import Dropout


class Logits(NamedTuple):
    intents: Tensor  # (words, batch, intents)
    slots: Tensor  # (words, batch, tags)
    complete: Tensor  # (words, batch): whether the sentence ends at this word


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


class FeedbackDecoder(nn.Module):
    """An LSTM that is fed its own previous label distribution."""

    def __init__(self, inputs: int, size: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs + labels, size)
        self.dropout = Dropout(dropout)
        self.output = nn.Linear(size, labels)

    def forward(self, inputs: Tensor, forced: Tensor | None = None) -> Tensor:
        """`forced` holds the labels to feed back in place of the decoder's own distribution, or -1."""
        logits, fed = self._roll_out(inputs, forced)
        if not self.training:
            return logits
        # With the feedback known, torch's fused LSTM repeats the pass, and takes the gradient far faster than a loop.
        states = self.lstm(torch.cat([inputs, fed.to(inputs.dtype)], 2))[0]
        repeated: Tensor = self.output(self.dropout(states))
        return repeated.float()

    @torch.no_grad()
    def _roll_out(self, inputs: Tensor, forced: Tensor | None) -> tuple[Tensor, Tensor]:
        words, batch, width = inputs.shape
        weight, recurrent, input_bias, recurrent_bias = self.lstm.all_weights[0]
        given = functional.linear(inputs, weight[:, :width], input_bias + recurrent_bias).float()
        looped = torch.cat([recurrent, weight[:, width:]], 1).T
        state = cell = given.new_zeros(batch, self.lstm.hidden_size)
        fed, logits = [given.new_zeros(batch, self.output.out_features)], []
        if forced is not None:
            gold = functional.one_hot(forced.clamp(min=0), self.output.out_features).float()
            is_forced = forced[..., None] >= 0
        with torch.autocast(inputs.device.type, enabled=False):
            for word in range(words):
                gates = torch.addmm(given[word], torch.cat([state, fed[-1]], 1), looped)
                enter, keep, _, show = gates.sigmoid().chunk(4, 1)
                cell = torch.addcmul(keep * cell, enter, gates.chunk(4, 1)[2].tanh())
                state = show * cell.tanh()
                logits.append(self.output(state))
                own = logits[-1].softmax(1)
                fed.append(own if forced is None else torch.where(is_forced[word], gold[word], own))
        return torch.stack(logits), torch.stack(fed[:-1])


class StackPropagation(nn.Module):
    def __init__(
        self,
        embedding: nn.Embedding,
        sizes: Sizes,
        intents: int,
        tags: Sequence[str],
        key_size: int | None = None,
        dropout: float = 0.0,
        features: int = 0,
    ) -> None:
        super().__init__()
        self.sizes = sizes
        encoded = 2 * sizes.encoder_size + sizes.attention_size
        self.embedding = embedding
        self.features = nn.Parameter(torch.zeros(features, sizes.embedding_size))
        self.dropout = Dropout(dropout)
        # Not one bidirectional LSTM: it would read the padding, or need packing, which loses the fused CPU kernel.
        self.ahead, self.behind = (nn.LSTM(sizes.embedding_size, sizes.encoder_size) for _ in range(2))
        self.attention = SelfAttention(sizes.embedding_size, sizes.attention_size, key_size)
        self.intent = FeedbackDecoder(encoded, sizes.decoder_size, intents, dropout)
        self.slot = FeedbackDecoder(encoded + intents, sizes.decoder_size, len(tags), dropout)
        self.complete = nn.Linear(sizes.encoder_size, 1)
        self.crf = CRF(intents, tags)

    def forward(self, pieces: Tensor, forced_tags: Tensor | None = None) -> Logits:
        """`pieces` is (words, batch, features and pieces of a word), padded with -1."""
        words, present = self.dropout(self._embed(pieces)), pieces[..., 0] >= 0
        positions = torch.arange(len(pieces), device=pieces.device)[:, None]
        mirrored = torch.where(present, present.sum(0) - 1 - positions, positions)
        rows = (mirrored * pieces.shape[1] + torch.arange(pieces.shape[1], device=pieces.device)).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, rows).view_as(values)

        ahead, behind = self.ahead(words)[0], reverse(self.behind(reverse(words))[0])
        encoded = self.dropout(torch.cat([ahead, behind, self.attention(words, present).to(ahead.dtype)], 2))
        intents = self.intent(encoded)
        slots = self.slot(torch.cat([encoded, intents.softmax(2).to(encoded.dtype)], 2), forced_tags)
        # The forward state has seen only a prefix, so each word of a whole sentence teaches `complete`.
        complete = self.complete(encoded[..., : self.sizes.encoder_size])
        return Logits(intents, slots, complete[..., 0].float())

    def _embed(self, ids: Tensor) -> Tensor:
        """The mean of a word's pieces, plus its features."""
        count = self.embedding.num_embeddings
        is_piece = ((ids >= 0) & (ids < count)).flatten(0, 1)
        shares = is_piece / is_piece.sum(1, keepdim=True).clamp(min=1)
        bags = ids.clamp(0, count - 1).flatten(0, 1)
        words = functional.embedding_bag(bags, self.embedding.weight, mode="sum", per_sample_weights=shares)
        words = words.view(*ids.shape[:2], -1)
        if not len(self.features):
            return words
        held = words.new_zeros(*ids.shape[:2], len(self.features) + 1)
        held.scatter_add_(2, (ids - count + 1).clamp(min=0), words.new_ones(ids.shape))
        return words + held[..., 1:] @ self.features

    @classmethod
    def from_model(cls, model: TaggerModel) -> "StackPropagation":
        """The float network that a model file describes, ready for inference."""
        embedding = nn.Embedding(len(model.vocabulary), model.sizes.embedding_size)
        network = cls(embedding, model.sizes, len(model.intents), model.tags, features=len(model.features))
        network.requires_grad_(False)
        for parameter in network.parameters():
            parameter.zero_()
        for name, tensor in network._stored().items():
            tensor.copy_(torch.tensor(model.weights.floats(name)))
        table = torch.tensor(model.weights.floats("embedding"))
        network.embedding.weight.copy_(table[: len(model.vocabulary)])
        network.features.copy_(table[len(model.vocabulary) :])
        network.attention.scale = 1
        return network.eval()

    @torch.no_grad()
    def tensors(self) -> dict[str, Tensor]:
        """The weights under the model file's names."""
        tensors = self._stored() | {"attention.query": self.attention.folded_query()}
        tensors["embedding"] = torch.cat([self.embedding.weight, self.features])
        for name, (_, _, input_bias, recurrent_bias) in self._lstms().items():
            tensors[f"{name}.bias"] = input_bias + recurrent_bias
        return {name: tensor.detach() for name, tensor in tensors.items()}

    def _lstms(self) -> dict[str, list[nn.Parameter]]:
        weights = [lstm.all_weights[0] for lstm in (self.ahead, self.behind, self.intent.lstm, self.slot.lstm)]
        return dict(zip(("forward", "backward", "intent", "slot"), weights, strict=True))

    def _stored(self) -> dict[str, Tensor]:
        """Views of the parameters, cut as the model file cuts them."""
        intents, tags = self.crf.by_intent.shape
        encoded = {"states": 2 * self.sizes.encoder_size, "context": self.sizes.attention_size}
        inputs = {"intent": encoded | {"feedback": intents}, "slot": encoded | {"intent": intents, "feedback": tags}}
        views: dict[str, Tensor] = {
            "attention.query": self.attention.query.weight,
            "attention.value": self.attention.value.weight,
            "complete.weight": self.complete.weight[0],
            "complete.bias": self.complete.bias,
            **{f"crf.{name}": tensor for name, tensor in self.crf.state_dict().items()},
        }
        for name, (weight, recurrent, bias, _) in self._lstms().items():
            widths = inputs.get(name, {"input": self.sizes.embedding_size})
            parts = zip(widths, weight.split(list(widths.values()), 1), strict=True)
            views |= {f"{name}.{part}": view for part, view in parts}
            views |= {f"{name}.recurrent": recurrent, f"{name}.bias": bias}
        for name, decoder in (("intent", self.intent), ("slot", self.slot)):
            views |= {f"{name}.output": decoder.output.weight, f"{name}.output_bias": decoder.output.bias}
        return views
