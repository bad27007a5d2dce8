"""Whether a backend's pointer-generator agrees with torch.

Rounding may break a near tie either way, so torch is fed the backend's own tokens, and must find each (nearly) best.
"""

import numpy as np
import torch

from runtime.pointer.network import END
from training.pointer import reference


def assert_agrees_with_torch(model, network, turns, tolerance=0.04):
    """`model` is a `PointerModel`, and each turn a `Heard`. `tolerance` is in probability. Returns the readings."""
    expected = reference.Network(model)
    readings = network.read_batch(turns)
    for turn, (scores, tokens, probabilities, slots, complete) in zip(turns, readings, strict=True):
        tokens, pointer = list(tokens), expected.pointer
        assert 1 <= len(tokens) <= model.steps
        assert END not in tokens[:-1]
        assert tokens[-1] == END or len(tokens) == model.steps
        with torch.inference_mode():
            (logits,) = expected.score([turn])
            words, forced = torch.tensor([reference.first_hypothesis(turn)]), torch.tensor([tokens])
            memory, state = pointer.encode(words)
            distributions = pointer.forced(memory, state, forced)[0].numpy()
            slot_logits = pointer.slot_logits(words, forced, *reference.memberships([tokens], len(tokens)))
            finished = pointer.completeness(memory)[0, -1].sigmoid()
        # A probability moves by at most a quarter of its logit's move.
        np.testing.assert_allclose(scores, logits, atol=4 * tolerance, rtol=tolerance)
        chosen = distributions[np.arange(len(tokens)), tokens]
        np.testing.assert_allclose(probabilities, chosen, atol=tolerance)
        assert (chosen >= distributions.max(1) - 2 * tolerance).all()
        np.testing.assert_allclose(np.reshape(slots, slot_logits.shape), slot_logits.softmax(1), atol=tolerance)
        np.testing.assert_allclose(complete, finished, atol=tolerance)
    return readings
