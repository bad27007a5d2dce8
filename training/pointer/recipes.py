"""The pointer-generator's presets, and the paper's two baselines. One recipe serves all data, scaled by its size."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from runtime.errors import InputError
from runtime.inputs import MAX_HYPOTHESES
from runtime.pointer.model import Sizes
from runtime.pointer.selection import Cuts

from ..loop import Schedule
from ..options import Options

# For bench/accuracy.py only: `slu train` doesn't offer them.
CNN_BASELINE, SEQ2SEQ_BASELINE = "paper-cnn", "paper-seq2seq"


@dataclass(frozen=True)
class Recipe:
    sizes: Sizes
    batch_size: int
    schedule: Schedule
    cuts: Cuts
    dropout: float
    embedding_dropout: float  # in the act CNN; the decoder's side uses `decoder_dropout` throughout
    decoder_dropout: float
    unknown_rate: float
    rare_word_weight: float  # a word seen n times is also hidden with probability weight / (weight + n)
    decoder: Literal["pointer", "generator", "none"] = "pointer"
    classifies_values: bool = False  # the act CNN scores known (act, slot, value) triples
    # Read n-best lists, context and transcripts; share terms between triples; weigh cues; invent values.
    extended: bool = False

    @property
    def hypotheses(self) -> int:
        return MAX_HYPOTHESES if self.extended else 1


def recipe_for(options: Options, examples: int) -> Recipe:
    if options.preset == "base":
        raise InputError("Preset base needs labels on words; this data labels whole sentences. Use small or paper.")
    if options.vectors or options.encoder:
        raise InputError("A dialogue-act model learns its own word vectors. Drop --vectors and --encoder.")
    recipe = _preset(options.preset, examples)
    if size := options.embedding_size:
        recipe = replace(recipe, sizes=recipe.sizes._replace(act_embedding_size=size, embedding_size=size))
    return replace(recipe, schedule=replace(recipe.schedule, epochs=options.epochs or recipe.schedule.epochs))


def _preset(preset: str, examples: int) -> Recipe:
    if preset == "small":
        return Recipe(
            sizes=Sizes(64, 256, 256, embedding_size=64, encoder_size=64, decoder_size=64, slot_filters=64),
            batch_size=64,
            schedule=Schedule(_epochs(examples, 15), learning_rate=4e-3, weight_decay=0.2),
            cuts=Cuts(act=0.375, copy=0.2, whole=True),
            dropout=0.5,
            embedding_dropout=0.2,
            decoder_dropout=0.15,
            unknown_rate=0.04,
            rare_word_weight=0.25,
            classifies_values=True,
            extended=True,
        )
    paper = Recipe(
        sizes=Sizes(100, 128, 128, embedding_size=100, encoder_size=128, decoder_size=128, slot_filters=128),
        batch_size=32,
        schedule=Schedule(max(10, _epochs(examples, 8)), learning_rate=3e-3, weight_decay=0),
        cuts=Cuts(act=0.5, copy=0, whole=False),
        dropout=0.5,
        embedding_dropout=0.2,
        decoder_dropout=0.5,
        unknown_rate=0.0,
        rare_word_weight=1.0,
    )
    longer = replace(paper.schedule, epochs=2 * paper.schedule.epochs)
    return {
        "paper": paper,
        # With a class for each value, it needs longer to learn the rare ones, and less dropout.
        CNN_BASELINE: replace(paper, decoder="none", classifies_values=True, dropout=0.25, schedule=longer),
        SEQ2SEQ_BASELINE: replace(paper, decoder="generator"),
    }[preset]


def _epochs(examples: int, at_ten_thousand: int) -> int:
    """Small sets need more passes, though fewer steps."""
    return max(5, min(150, round(at_ten_thousand * math.sqrt(10_000 / examples))))
