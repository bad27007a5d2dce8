"""Adversarial training (Miyato et al., 2017): each batch comes again, with its word vectors moved to raise the loss."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize


class Adversary:
    """Both showings are training steps, so the gradient that finds the direction is not wasted."""

    def __init__(self, embedding: nn.Embedding, reach: float) -> None:
        """`reach` is how far a whole sentence moves, in lengths of a word's vector."""
        self._width = embedding.embedding_dim
        self._distance: float = reach * embedding.weight.norm(dim=1).mean().item()
        self._probe = torch.zeros(0)

    def nudge(self, pieces: Tensor, again: bool) -> Tensor:
        """What to add to the words' vectors. `again` follows the step on the same batch."""
        if not again:
            self._probe = torch.zeros(*pieces.shape[:2], self._width, device=pieces.device, requires_grad=True)
            return self._probe
        assert self._probe.grad is not None
        by_sentence = self._probe.grad.transpose(0, 1)
        direction: Tensor = normalize(by_sentence.flatten(1), eps=1e-20).view(by_sentence.shape)
        return direction.transpose(0, 1) * self._distance
