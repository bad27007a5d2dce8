"""The pointer-generator of Zhao and Feng (2018), and its CNN for slot types.

A batch holds sentences of one length, so none is padded. Ids past the vocabulary's end are a sentence's unknown words.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from runtime.pointer.model import DIRECTIONS, WIDTH, Counts, Sizes
from runtime.pointer.network import END, UNKNOWN

from .dropout import Dropout


class Memory(NamedTuple):
    """What the decoder reads."""

    words: Tensor  # (batch, words)
    states: Tensor  # (batch, words, 2 * encoder)
    keys: Tensor  # (batch, words, decoder)


class State(NamedTuple):
    hidden: Tensor
    context: Tensor  # the last step's attention over the encoder's states


class PointerGenerator(nn.Module):
    def __init__(self, sizes: Sizes, counts: Counts, dropout: float = 0.0) -> None:
        super().__init__()
        self.sizes, self.counts = sizes, counts
        embedding, states, decoder = sizes.embedding_size, 2 * sizes.encoder_size, sizes.decoder_size
        self.embedding = nn.Embedding(counts.words, embedding)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.dropout = Dropout(dropout)
        self.encoder = nn.GRU(embedding, sizes.encoder_size, batch_first=True, bidirectional=True)
        self.start = nn.Linear(states, decoder)
        self.key = nn.Linear(states, decoder)
        self.query = nn.Linear(decoder, decoder, bias=False)
        self.attention = nn.Linear(decoder, 1, bias=False)
        self.decoder = nn.GRUCell(embedding + states, decoder)
        self.generator = nn.Linear(decoder + states, counts.generated)
        self.gate = nn.Linear(decoder + states + embedding, 1)
        self.slot_filters = nn.Linear(WIDTH * embedding, sizes.slot_filters)
        self.slot = nn.Linear(2 * sizes.slot_filters, counts.slots)
        self.complete = nn.Linear(sizes.encoder_size, 1)

    def encode(self, words: Tensor) -> tuple[Memory, State]:
        states, last = self.encoder(self._embed(words))
        hidden = self.start(torch.cat(list(last), 1)).tanh()
        return Memory(words, states, self.key(states)), State(hidden, torch.zeros_like(states[:, 0]))

    def completeness(self, memory: Memory) -> Tensor:
        """For each word, the logit that the sentence ends there. The forward state has seen only the words so far."""
        logits: Tensor = self.complete(memory.states[..., : self.sizes.encoder_size])
        return logits[..., 0]

    def step(self, memory: Memory, state: State, previous: Tensor) -> tuple[Tensor, State]:
        """The next token's distribution over the extended vocabulary: (batch, vocabulary + words)."""
        fed = self._embed(previous)
        hidden = self.decoder(torch.cat([fed, state.context], 1), state.hidden)
        attention = self.attention((memory.keys + self.query(hidden)[:, None]).tanh())[..., 0].softmax(1)
        context = (attention[..., None] * memory.states).sum(1)
        summary = self.dropout(torch.cat([hidden, context], 1))
        gate = self.gate(torch.cat([summary, fed], 1)).sigmoid()
        extension = self.counts.words + memory.words.shape[1] - self.counts.generated
        generated = functional.pad(gate * self.generator(summary).softmax(1), (0, extension))
        return generated.scatter_add(1, memory.words, (1 - gate) * attention), State(hidden, context)

    def forced(self, memory: Memory, state: State, tokens: Tensor) -> Tensor:
        """Teacher forcing: (batch, steps, extended vocabulary)."""
        distributions = []
        for previous in functional.pad(tokens[:, :-1], (1, 0), value=END).T:
            distribution, state = self.step(memory, state, previous)
            distributions.append(distribution)
        return torch.stack(distributions, 1)

    def slot_logits(self, words: Tensor, tokens: Tensor, owners: Tensor, members: Tensor) -> Tensor:
        """(values, slots). A value's owner is its row of the batch; `members` marks its places in the row's tokens.

        The filters run along END, the sentence, END and the tokens. One pool takes the sentence's words. The
        other takes the value's: its own tokens, and wherever the sentence has one of them.
        """
        edge, length = words.new_full((len(words), 1), END), words.shape[1]
        vectors = self._embed(torch.cat([edge, words, edge, tokens], 1))
        features = self.slot_filters(vectors.unfold(1, WIDTH, 1).mT.flatten(2)).relu()[owners]
        said = ((words[owners, :, None] == tokens[owners, None]) & members[:, None]).any(2)
        chosen = torch.cat([said, torch.zeros_like(said[:, :1]), members[:, :-1]], 1)
        pools = features[:, :length].amax(1), (features * chosen[..., None]).amax(1)
        logits: Tensor = self.slot(self.dropout(torch.cat(pools, 1)))
        return logits

    def stored(self) -> dict[str, Tensor]:
        """Views of the parameters, cut and named as the model file has them."""
        embedding, states, decoder = self.sizes.embedding_size, 2 * self.sizes.encoder_size, self.sizes.decoder_size
        views: dict[str, Tensor] = {
            "embedding": self.embedding.weight,
            "start": self.start.weight,
            "start.bias": self.start.bias,
            "attention.key": self.key.weight,
            "attention.bias": self.key.bias,
            "attention.query": self.query.weight,
            "attention.weight": self.attention.weight[0],
            "decoder.recurrent": self.decoder.weight_hh,
            "decoder.input_bias": self.decoder.bias_ih,
            "decoder.recurrent_bias": self.decoder.bias_hh,
            "generator.bias": self.generator.bias,
            "gate.bias": self.gate.bias,
            "slots.filters": self.slot_filters.weight,
            "slots.filter_bias": self.slot_filters.bias,
            "slots.bias": self.slot.bias,
            "complete.weight": self.complete.weight[0],
            "complete.bias": self.complete.bias,
        }
        for name, weight, widths in (
            ("decoder", self.decoder.weight_ih, {"input": embedding, "context": states}),
            ("generator", self.generator.weight, {"state": decoder, "context": states}),
            ("gate", self.gate.weight[0], {"state": decoder, "context": states, "input": embedding}),
            ("slots", self.slot.weight, dict.fromkeys(("sentence", "value"), self.sizes.slot_filters)),
        ):
            parts = zip(widths, weight.split(list(widths.values()), -1), strict=True)
            views |= {f"{name}.{part}": view for part, view in parts}
        for direction, weights in zip(DIRECTIONS, self.encoder.all_weights, strict=True):
            parts = zip(("input", "recurrent", "input_bias", "recurrent_bias"), weights, strict=True)
            views |= {f"{direction}.{part}": weight for part, weight in parts}
        return views

    def _embed(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self.dropout(self.embedding(ids.masked_fill(ids >= self.counts.words, UNKNOWN)))
        return vectors
