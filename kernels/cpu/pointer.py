"""The whole pointer-generator system as one call: both CNNs, the BiGRU and the greedy loop."""

import numpy as np

from .layout import ABSENT, LANES, Bytes, Floats, Ints, QuantisedRows
from .matrices import multiply, multiply_rows
from .pointer_cnns import known, look_up, score_acts, type_values
from .pointer_layout import END, Decoder, Encoder, Pointer, Recurrence, Workspace
from .simd import at, fill, inline, kernel, lane_maximum, lane_sum, load, store
from .vectors import (
    UNIT_SCALE,
    argmax,
    dot,
    row,
    set_all,
    sigmoid,
    softmax,
    store_activations,
    tanh,
    whole_vectors,
)


@kernel
def _gru_cell(given: Floats, recurrent: Floats, previous: Floats, state: Floats, quantised: Bytes, size: int) -> None:
    for j in range(0, size, LANES):
        reset = sigmoid(load(given, j) + load(recurrent, j))
        update = sigmoid(load(given, size + j) + load(recurrent, size + j))
        candidate = tanh(load(given, 2 * size + j) + reset * load(recurrent, 2 * size + j))
        output = candidate + update * (load(previous, j) - candidate)
        store(state, j, output)
        store_activations(quantised, j, output * 127.0)


@inline
def _run_direction(recurrence: Recurrence, space: Workspace, length: int, backward: int) -> None:
    size = recurrence.size
    set_all(space.state, 0.0, size)
    previous, quantised, recurrent = space.state, space.quantised_state, recurrence.bias
    for step in range(length):
        word = length - 1 - step if backward else step
        if step:
            recurrent = space.recurrent_gates
            multiply(recurrent, recurrence.bias, quantised, UNIT_SCALE, recurrence.matrix, step & 1)
        state = at(row(space.states, word), backward * size)
        quantised = at(row(space.quantised_states, word), backward * size)
        _gru_cell(at(row(space.projected, word), backward * 3 * size), recurrent, previous, state, quantised, size)
        previous = state
    for j in range(0, size, LANES):  # the decoder starts from both directions' last states
        store_activations(space.quantised_context, backward * size + j, load(previous, j) * 127.0)


@inline
def _encode(encoder: Encoder, space: Workspace, length: int) -> None:
    vectors, size = space.vectors, encoder.forward.size
    sentence = QuantisedRows(row(vectors, 1), vectors.stride, at(vectors.scales, 1))
    multiply_rows(space.projected, encoder.bias, sentence, length, encoder.input)
    _run_direction(encoder.forward, space, length, 0)
    _run_direction(encoder.backward, space, length, 1)
    space.probabilities[0] = _logistic(
        dot(row(space.states, length - 1), encoder.complete, size) + encoder.complete[size]
    )


@inline
def _logistic(logit: float) -> float:
    return lane_maximum(sigmoid(fill(logit)))


@inline
def _attend(decoder: Decoder, space: Workspace, length: int) -> None:
    """Bahdanau's attention. Leaves the weights, and the quantised context."""
    size, padded = decoder.recurrence.size, whole_vectors(length)
    multiply(space.query, decoder.key_bias, space.quantised_state, UNIT_SCALE, decoder.query, 0)
    set_all(at(space.attention, padded - LANES), ABSENT, LANES)
    for word in range(length):
        total, key = fill(0.0), row(space.keys, word)
        for j in range(0, size, LANES):
            total += tanh(load(key, j) + load(space.query, j)) * load(decoder.attention, j)
        space.attention[word] = lane_sum(total)
    softmax(space.attention, space.attention, padded)
    for j in range(0, space.states.stride, LANES):
        total = fill(0.0)
        for word in range(length):
            total += load(row(space.states, word), j) * space.attention[word]
        store_activations(space.quantised_context, j, total * 127.0)


@inline
def _choose(decoder: Decoder, space: Workspace, sentence: Ints, length: int, step: int) -> int:
    """Switch between generating and copying, scatter-add the attention, and take the likeliest token."""
    logits, masses, generated = space.logits, space.masses, whole_vectors(decoder.generated)
    multiply(logits, decoder.generator_bias, space.quantised_state, UNIT_SCALE, decoder.from_state, 0)
    multiply(logits, logits, space.quantised_context, UNIT_SCALE, decoder.from_context, 0)
    generating = _logistic(logits[generated] + space.gates[3 * decoder.recurrence.size])
    softmax(masses, logits, generated)
    for j in range(0, generated, LANES):
        store(masses, j, load(masses, j) * generating)
    for word in range(length):
        masses[sentence[word]] += (np.float32(1) - generating) * space.attention[word]
    token = argmax(masses, generated)
    for word in range(length):
        if masses[sentence[word]] > masses[token]:
            token = sentence[word]
    space.tokens[step], space.probabilities[1 + step] = token, masses[token]
    for word in range(length):
        masses[sentence[word]] = 0
    return token


@inline
def _decode(model: Pointer, space: Workspace, sentence: Ints, length: int) -> int:
    """Returns the number of steps."""
    decoder, recurrence, vectors = model.decoder, model.decoder.recurrence, space.vectors
    multiply_rows(space.keys, decoder.zeros, space.quantised_states, length, decoder.key)
    multiply(space.state, decoder.start_bias, space.quantised_context, UNIT_SCALE, decoder.start, 0)
    for j in range(0, recurrence.size, LANES):
        state = tanh(load(space.state, j))
        store(space.state, j, state)
        store_activations(space.quantised_state, j, state * 127.0)
    for step in range(decoder.steps):
        fed = length + 1 + step
        multiply(space.gates, decoder.input_bias, row(vectors, fed), vectors.scales[fed], decoder.from_input, 0)
        if step:
            multiply(space.gates, space.gates, space.quantised_context, UNIT_SCALE, decoder.feedback, 0)
        multiply(space.recurrent_gates, recurrence.bias, space.quantised_state, UNIT_SCALE, recurrence.matrix, 0)
        _gru_cell(space.gates, space.recurrent_gates, space.state, space.state, space.quantised_state, recurrence.size)
        _attend(decoder, space, length)
        token = _choose(decoder, space, sentence, length, step)
        look_up(vectors, fed + 1, model.embedding, known(token, model.words))
        if token == END:
            return step + 1
    return decoder.steps


def read_turn(model: Pointer, space: Workspace, ids: Ints, weights: Floats, context: Ints) -> int:
    """The arguments are the fields of a `Heard`, and `space` has room for all its ids. Returns the number of tokens."""
    score_acts(model.acts, space, ids, weights, context, model.words)
    sentence, length = at(ids, 1), 0
    while sentence[length] != END:
        length += 1
    for position in range(length + 2):
        look_up(space.vectors, position, model.embedding, known(ids[position], model.words))
    _encode(model.encoder, space, length)
    steps = _decode(model, space, sentence, length)
    if steps > 1:
        type_values(model, space, sentence, length, steps)
    return steps
