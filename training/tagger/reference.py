"""The torch network behind the backends' interface: it scores dev sets, and is what every backend is tested against."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from runtime.tagger.decoding import Decoder
from runtime.tagger.model import TaggerModel
from runtime.tagger.network import TaggerNetwork, Tagging
from runtime.vocabulary import piece_table

from ..models.stack_propagation import StackPropagation

_BATCH_SIZE = 64


class Network(TaggerNetwork):
    def __init__(self, model: TaggerModel, module: StackPropagation | None = None) -> None:
        self.module = module or StackPropagation.from_model(model)
        self._decoder = Decoder(model)

    def tag(self, sentence: bytes, words: int, allowed: bytes) -> Tagging:
        return self.tag_batch([(sentence, words)], allowed)[0]

    @torch.inference_mode()
    def tag_batch(self, sentences: Sequence[tuple[bytes, int]], allowed: bytes) -> list[Tagging]:
        order, taggings = sorted(range(len(sentences)), key=lambda index: sentences[index][1]), {}
        for start in range(0, len(order), _BATCH_SIZE):
            indices = order[start : start + _BATCH_SIZE]
            logits = self.module(stack_padded([sentences[index] for index in indices]).to(self.module.features.device))
            intents, slots = logits.intents.softmax(2).cpu().numpy(), logits.slots.log_softmax(2).cpu().numpy()
            complete = logits.complete.sigmoid().tolist()
            for row, index in enumerate(indices):
                words = sentences[index][1]
                taggings[index] = self._decoder.decode(
                    intents[:words, row], slots[:words, row], complete[words - 1][row], allowed
                )
        return [taggings[index] for index in range(len(sentences))]


def stack_padded(sentences: Sequence[tuple[bytes, int]]) -> Tensor:
    """The network's input, from (encoded sentence, words) pairs."""
    encoded, lengths = zip(*sentences, strict=True)
    rows = piece_table(b"".join(encoded), sum(lengths))
    table = np.full((len(lengths), max(lengths), rows.shape[1]), -1)
    table[np.arange(max(lengths)) < np.array(lengths)[:, None]] = rows
    return torch.from_numpy(table).transpose(0, 1)
