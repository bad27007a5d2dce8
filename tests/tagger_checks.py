"""Whether a backend's tagger agrees with torch. Rounding may break a near tie either way, so ties are allowed for."""

import numpy as np
import torch

from training.models.stack_propagation import StackPropagation
from training.tagger.reference import stack_padded


def assert_agrees_with_torch(model, network, sentences, tolerance=0.04):
    """`model` is a `TaggerModel`, and each sentence a list of words. `tolerance` is in probability."""
    module = StackPropagation.from_model(model)
    encoded = [(encode_with_features(model, words), len(words)) for words in sentences]
    taggings = network.tag_batch(encoded, bytes([1]) * len(model.intents))
    for (sentence, words), (intent, confidences, tags, probabilities, complete, votes) in zip(
        encoded, taggings, strict=True
    ):
        with torch.inference_mode():
            logits = module(stack_padded([(sentence, words)]))
        intents, slot_logs = logits.intents[:, 0].softmax(1).numpy(), logits.slots[:, 0].log_softmax(1).numpy()
        tags = np.array(tags)
        np.testing.assert_allclose(confidences, intents.mean(0), atol=tolerance)
        np.testing.assert_allclose(probabilities, np.exp(slot_logs[np.arange(words), tags]), atol=tolerance)
        np.testing.assert_allclose(complete, logits.complete[-1, 0].sigmoid(), atol=tolerance)
        assert (intents[np.arange(words), votes] >= intents.max(1) - 2 * tolerance).all()
        _assert_wins_the_vote(intent, intents, model.vote_weight, tolerance)
        scores = slot_logs.astype(float) + model.weights.floats("crf.by_intent")[intent]
        best = best_path(scores, model.moves)
        lost = path_score(best, scores, model.moves) - path_score(tags, scores, model.moves)
        assert lost <= 4 * tolerance * np.count_nonzero(tags != best)


def encode_with_features(model, words):
    """A word has none, one or two of the model's features, by its position."""
    ids = ~np.arange(len(model.features), dtype=np.int32) - len(model.vocabulary)
    return b"".join(
        np.roll(ids, position)[: position % 3].tobytes() + model.vocabulary.encode([word])
        for position, word in enumerate(words)
    )


def path_score(tags, scores, moves):
    steps = scores[np.arange(len(tags)), tags].sum() + moves.between[tags[:-1], tags[1:]].sum(dtype=float)
    return moves.first[tags[0]] + steps + moves.last[tags[-1]]


def best_path(scores, moves):
    """Textbook Viterbi, with none of the product's short cuts."""
    totals, sources = scores[0] + moves.first, []
    for row in scores[1:]:
        options = totals[:, None] + moves.between
        sources.append(options.argmax(0))
        totals = options.max(0) + row
    path = [(totals + moves.last).argmax()]
    for source in reversed(sources):
        path.append(source[path[-1]])
    return np.array(path[::-1])


def _assert_wins_the_vote(chosen, intents, vote_weight, tolerance):
    contenders = intents >= intents.max(1, keepdims=True) - tolerance
    certain = contenders & (contenders.sum(1, keepdims=True) == 1)
    at_most = vote_weight * contenders.sum(0) + intents.mean(0) + tolerance
    at_least = vote_weight * certain.sum(0) + intents.mean(0)
    assert at_most[chosen] >= at_least.max()
