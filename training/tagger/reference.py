"""The torch network behind the backends' interface: it scores dev sets, and is what every backend is tested against."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from runtime.tagger.decoding import Decoder
from runtime.tagger.model import TaggerModel
from runtime.tagger.network import TaggerNetwork, Tagging
from runtime.vocabulary import piece_table

from ..models.stack_propagation import StackPropagation


class Network(TaggerNetwork):
    def __init__(self, model: TaggerModel, module: StackPropagation | None = None) -> None:
        self.module = module or StackPropagation.from_model(model)
        self._decoder = Decoder(model)

    def tag(self, sentence: bytes, words: int, allowed: bytes) -> Tagging:
        return self.tag_batch([(sentence, words)], allowed)[0]

    @torch.inference_mode()
    def tag_batch(self, sentences: Sequence[tuple[bytes, int]], allowed: bytes) -> list[Tagging]:
        by_length = defaultdict(list)
        for index, (_, words) in enumerate(sentences):
            by_length[words].append(index)
        taggings = {}
        for words, indices in by_length.items():
            logits = self.module(stack_pieces([sentences[index][0] for index in indices], words))
            intents, slots = logits.intents.softmax(2).numpy(), logits.slots.log_softmax(2).numpy()
            complete = logits.complete[-1].sigmoid().tolist()
            for row, index in enumerate(indices):
                taggings[index] = self._decoder.decode(intents[:, row], slots[:, row], complete[row], allowed)
        return [taggings[index] for index in range(len(sentences))]


def stack_pieces(sentences: Sequence[bytes], words: int) -> Tensor:
    """Encoded sentences of one length, as the network takes them."""
    table = piece_table(b"".join(sentences), len(sentences) * words)
    return torch.from_numpy(table.astype(np.int64)).view(len(sentences), words, -1).transpose(0, 1)
