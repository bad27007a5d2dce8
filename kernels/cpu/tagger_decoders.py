"""Both of the tagger's decoders, the vote and Viterbi. Any encoder may give them their input gates."""

import numpy as np

from .layout import LANES, Bytes, Floats, Rows
from .lstm import lstm_cell
from .matrices import multiply
from .simd import at, inline, lanes_reaching, load, lowest_bit
from .tagger_layout import Decoder, Decoders, DecoderSpace
from .vectors import UNIT_SCALE, add_scaled, argmax, row, set_all, softmax, whole_vectors
from .viterbi import best_path

# A trained decoder puts its mass on a few labels, so adding their rows beats a matrix product, and needs no rounding.
NEGLIGIBLE = 1 / 1024


@inline
def _feed(gates: Floats, probabilities: Floats, labels: int, additions: Rows) -> None:
    for block in range(0, labels, LANES):
        likely = lanes_reaching(load(probabilities, block), NEGLIGIBLE)
        while likely:
            label = block + lowest_bit(likely)
            likely &= likely - 1
            add_scaled(gates, row(additions, label), probabilities[label], additions.stride)


@inline
def _advance(decoder: Decoder, gates: Floats, state: Bytes, previous: Floats) -> None:
    multiply(gates, gates, state, UNIT_SCALE, decoder.recurrent, 0)
    _feed(gates, previous, decoder.labels, decoder.feedback)


@inline
def _run_loops(model: Decoders, space: DecoderSpace, gates: Rows, words: int) -> None:
    """Both decoders. Sums the words' intent probabilities and votes, and keeps their tag logits and probabilities."""
    intent, slot, size = model.intent, model.slot, model.intent.size
    intent_state, slot_state = space.states, at(space.states, size)
    intents, intent_width = space.intent_probabilities, whole_vectors(intent.labels)
    set_all(space.cells, 0.0, 2 * size)
    set_all(space.confidences, 0.0, intent_width)
    set_all(space.support, 0.0, intent_width)
    # The slot decoder runs a word behind, so that the processor overlaps the two chains of waiting.
    for word in range(words + 1):
        leading, trailing = word < words, word > 0
        intent_gates, slot_gates = row(gates, word), at(row(gates, word - 1), 4 * size)
        if leading and trailing:
            _advance(intent, intent_gates, intent_state, intents)
        if trailing:
            _feed(slot_gates, intents, intent.labels, model.slot_from_intent)
        if word > 1:
            _advance(slot, slot_gates, slot_state, row(space.tag_probabilities, word - 2))
        if leading:
            lstm_cell(intent_gates, space.cells, space.hidden, intent_state, size)
        if trailing:
            lstm_cell(slot_gates, at(space.cells, size), space.hidden, slot_state, size)
        if leading:
            multiply(space.intent_logits, intent.output_bias, intent_state, UNIT_SCALE, intent.output, 0)
        if trailing:
            multiply(row(space.tag_scores, word - 1), slot.output_bias, slot_state, UNIT_SCALE, slot.output, 0)
        if leading:
            softmax(intents, space.intent_logits, intent_width)
        if trailing:
            softmax(row(space.tag_probabilities, word - 1), row(space.tag_scores, word - 1), whole_vectors(slot.labels))
        if leading:
            add_scaled(space.confidences, intents, 1.0, intent_width)
            space.votes[word] = argmax(space.intent_logits, intent_width)
            space.support[space.votes[word]] += model.vote_weight[0]


@inline
def _choose_intent(space: DecoderSpace, intents: int, words: int, allowed: Bytes) -> int:
    chosen, best = 0, np.float32(-1)
    for intent in range(intents):
        space.confidences[intent] /= np.float32(words)
        support = space.support[intent] + space.confidences[intent]
        if allowed[intent] and support > best:
            chosen, best = intent, support
    return chosen


def decode(model: Decoders, space: DecoderSpace, gates: Floats, words: int, allowed: Bytes) -> int:
    """Returns the intent. `gates` has the intent decoder's and the slot decoder's for each word, and is overwritten."""
    _run_loops(model, space, Rows(gates, 8 * model.intent.size), words)
    intent = _choose_intent(space, model.intent.labels, words, allowed)
    best_path(space.tags, space.tag_scores, words, model.paths, model.slot.labels, intent, space.support)
    for word in range(words):
        space.chosen_probabilities[word] = row(space.tag_probabilities, word)[space.tags[word]]
    return intent
