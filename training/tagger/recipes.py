"""The tagger's presets. One recipe serves all data, scaled by its size."""

import math
from dataclasses import dataclass, replace

from runtime.tagger.model import Sizes

from ..loop import Schedule

BATCH_SIZE = 32
FEW_EXAMPLES = 2000
MINILM_WIDTH = 384
PAPER_SIZES = Sizes(embedding_size=256, encoder_size=128, attention_size=128, decoder_size=64)


@dataclass(frozen=True)
class Recipe:
    key_size: int | None
    crf: bool  # learn the moves between tags, and limit each intent to its own slots
    majority_vote: bool
    dropout: float
    teacher_forcing: float  # of tags only: a gold intent fed back would give the answer away
    value_swap: float
    unknown_rate: float
    rare_word_weight: float  # a word seen n times is also hidden with probability weight / (weight + n)
    adversarial_reach: float  # if not 0, each batch makes two steps
    schedule: Schedule


def recipe_for(preset: str, examples: int, width: int = 256) -> Recipe:
    if preset == "paper":
        return Recipe(
            key_size=1024,
            crf=False,
            majority_vote=True,
            dropout=0.4,
            teacher_forcing=0.9,
            value_swap=0.3,
            unknown_rate=0.03,
            rare_word_weight=0.7,
            adversarial_reach=0.0,
            schedule=Schedule(_epochs(examples, 50), learning_rate=3e-3),
        )
    # With many examples the adversary gains little, and slows the learning of what sets `up` apart from `down`.
    adversarial = examples < FEW_EXAMPLES
    epochs = _epochs(examples, 20, most=80) if adversarial else _epochs(examples, 26)
    steps = (2 if adversarial else 1) * epochs * examples / BATCH_SIZE
    # Adam's noise builds up in the weights with the root of the steps, until it saturates the LSTMs.
    rate = min(7e-3, 0.25 / math.sqrt(steps))
    small = Recipe(
        key_size=None,
        crf=True,
        majority_vote=False,
        dropout=0.3,
        teacher_forcing=0.0,
        value_swap=min(0.8, max(0.3, math.sqrt(500 / examples))),
        unknown_rate=0.03,
        rare_word_weight=0.0,
        adversarial_reach=0.3 if adversarial else 0.0,
        schedule=Schedule(epochs, rate, weight_decay=0.15),
    )
    if preset == "small":
        return small
    # The decoders start from nothing and get few passes, so their rate is high. A wider encoder needs a lower one.
    epochs = _epochs(examples, 6 if width <= MINILM_WIDTH else 5, fewest=2)
    rate = min(1e-2, 0.35 / math.sqrt(epochs * examples / BATCH_SIZE))
    # The features lie among the encoder's own small input vectors.
    shares = ("encoder.", 1.5e-4 * MINILM_WIDTH / width / rate), ("features", 0.1)
    schedule = Schedule(epochs, rate, warm_up=0.1, shares=shares)
    return replace(small, dropout=0.1, unknown_rate=0.02, adversarial_reach=0.0, schedule=schedule)


def _epochs(examples: int, at_ten_thousand: float, fewest: int = 5, most: int = 150) -> int:
    """Small sets need more passes, though fewer steps."""
    return max(fewest, min(most, round(at_ten_thousand * math.sqrt(10_000 / examples))))
