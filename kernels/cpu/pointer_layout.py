"""The pointer-generator's records. GRU gates lie in torch's order (reset, update, candidate), each of whole vectors."""

from typing import NamedTuple

from .layout import Bytes, Floats, Ints, Matrix, QuantisedRows, Rows

# As in runtime/pointer/network.py, which the kernels' build can't import.
UNKNOWN, END, SEPARATOR = range(3)
STOP = -1


class Filters(NamedTuple):
    """A convolution of width 3."""

    size: int  # how many, padded to whole panels
    taps: Matrix  # a word's additions to the filters: as a window's first word, as its second, as its third
    bias: Rows  # for `taps`; only the second part isn't 0


class Acts(NamedTuple):
    embedding: QuantisedRows  # as activations: with the target's zero point
    filters: Filters
    hidden: Matrix
    hidden_bias: Floats
    context: Rows
    output: Matrix
    output_bias: Floats


class Recurrence(NamedTuple):
    size: int  # padded
    matrix: Matrix
    bias: Floats


class Encoder(NamedTuple):
    input: Matrix  # both directions' gates
    bias: Rows
    forward: Recurrence
    backward: Recurrence
    complete: Floats  # weights, then the bias


class Decoder(NamedTuple):
    steps: int
    start: Matrix
    start_bias: Floats
    key: Matrix
    zeros: Rows
    key_bias: Floats  # added with the query
    attention: Floats
    query: Matrix
    recurrence: Recurrence
    # Each of these three has the switch between generating and copying as one more output, after the others.
    from_input: Matrix  # to the gates
    from_state: Matrix  # to the generator's words
    from_context: Matrix  # to the generator's words
    input_bias: Floats
    generator_bias: Floats
    generated: int
    feedback: Matrix  # from the last context to the gates


class Slots(NamedTuple):
    labels: int
    filters: Filters
    from_sentence: Matrix
    from_value: Matrix
    bias: Floats


class Pointer(NamedTuple):
    words: int
    acts: Acts
    embedding: QuantisedRows  # as activations
    encoder: Encoder
    decoder: Decoder
    slots: Slots


class Workspace(NamedTuple):
    """Everything that a call writes."""

    places: Ints  # for each word of the vocabulary, 1 + its row of `taps`. All 0 between calls.
    distinct: Ints  # the word in each row
    act_vectors: QuantisedRows
    taps: Rows
    pool: Floats
    hidden: Floats
    quantised: QuantisedRows  # one row, for whichever vector goes into a matrix next
    vectors: QuantisedRows  # END, the sentence, END, the tokens
    projected: Rows
    states: Rows
    quantised_states: QuantisedRows
    keys: Rows
    gates: Floats
    recurrent_gates: Floats
    state: Floats
    quantised_state: Bytes
    quantised_context: Bytes
    query: Floats
    attention: Floats
    logits: Floats
    masses: Floats  # over the extended vocabulary. Past the generator's words, all 0 between steps.
    sentence_logits: Floats
    # The results.
    scores: Floats
    tokens: Ints
    probabilities: Floats  # `complete`, then each token's
    slots: Rows  # a row for each value
