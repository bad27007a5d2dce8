"""Stack-Propagation (Qin et al., 2019). Tensors are (words, batch, ...), with shorter sentences padded at the end."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from runtime.tagger.model import TaggerModel

from .crf import CRF
from .dropout import Dropout
from .self_attentive import SelfAttentiveEncoder, lstm_bias, lstm_views
from .transformer import Transformer


class Logits(NamedTuple):
    intents: Tensor  # (words, batch, intents)
    slots: Tensor  # (words, batch, tags)
    complete: Tensor  # (words, batch): whether the sentence ends at this word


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
        features: int,
        encoder: SelfAttentiveEncoder | Transformer,
        decoder_size: int,
        intents: int,
        tags: Sequence[str],
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        encoded = sum(encoder.widths.values())
        self.embedding, self.encoder, self.dropout = embedding, encoder, Dropout(dropout)
        self.features = nn.Parameter(torch.zeros(features, embedding.embedding_dim))
        self.intent = FeedbackDecoder(encoded, decoder_size, intents, dropout)
        self.slot = FeedbackDecoder(encoded + intents, decoder_size, len(tags), dropout)
        self.complete = nn.Linear(encoder.complete_size, 1)
        self.crf = CRF(intents, tags)

    def forward(self, pieces: Tensor, forced_tags: Tensor | None = None, nudge: Tensor | float = 0) -> Logits:
        """`pieces` is (words, batch, features and pieces of a word), padded with -1. `nudge` moves their vectors."""
        whole = self.encode(pieces, nudge)
        encoded = self.dropout(whole)
        intents = self.intent(encoded)
        slots = self.slot(torch.cat([encoded, intents.softmax(2).to(encoded.dtype)], 2), forced_tags)
        return Logits(intents, slots, self.complete(whole[..., : self.encoder.complete_size])[..., 0].float())

    def encode(self, pieces: Tensor, nudge: Tensor | float = 0) -> Tensor:
        encoded: Tensor = self.encoder(self._embed(pieces) + nudge, pieces[..., 0] >= 0)
        return encoded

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
        sizes, pieces = model.sizes, len(model.vocabulary)
        table = torch.tensor(model.weights.floats("embedding"))
        encoder: SelfAttentiveEncoder | Transformer
        if model.transformer:
            encoder = Transformer(sizes.embedding_size, model.transformer)
        else:
            encoder = SelfAttentiveEncoder(sizes)
            encoder.attention.scale = 1  # the file's query holds it
        embedding = nn.Embedding.from_pretrained(table[:pieces])
        network = cls(embedding, len(model.features), encoder, sizes.decoder_size, len(model.intents), model.tags)
        for parameter in network.parameters():
            if parameter.requires_grad:
                parameter.requires_grad_(False).zero_()
        network.features.copy_(table[pieces:])
        for name, tensor in network._stored().items():
            tensor.copy_(torch.tensor(model.weights.floats(name)))
        return network.eval()

    @torch.no_grad()
    def tensors(self) -> dict[str, Tensor]:
        """The weights under the model file's names."""
        tensors = self._stored() | self.encoder.folded()
        tensors |= {"intent.bias": lstm_bias(self.intent.lstm), "slot.bias": lstm_bias(self.slot.lstm)}
        tensors["embedding"] = torch.cat([self.embedding.weight, self.features])
        return {name: tensor.detach().cpu() for name, tensor in tensors.items()}

    def _stored(self) -> dict[str, Tensor]:
        """Views of the parameters, cut as the model file cuts them."""
        intents, tags = self.crf.by_intent.shape
        views = self.encoder.stored() | {f"crf.{name}": tensor for name, tensor in self.crf.state_dict().items()}
        views |= {"complete.weight": self.complete.weight[0], "complete.bias": self.complete.bias}
        for name, decoder, fed in (
            ("intent", self.intent, {"feedback": intents}),
            ("slot", self.slot, {"intent": intents, "feedback": tags}),
        ):
            views |= lstm_views(name, decoder.lstm, self.encoder.widths | fed)
            views |= {f"{name}.output": decoder.output.weight, f"{name}.output_bias": decoder.output.bias}
        return views
