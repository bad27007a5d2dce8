"""The tagger's records. LSTM gates lie in torch's order (input, forget, cell, output), each padded to whole vectors."""

from typing import NamedTuple

from .layout import Bytes, Floats, Ints, Matrix, QuantisedRows, Rows


class Encoder(NamedTuple):
    size: int  # of one direction, padded
    input: Matrix  # both directions' gates, then the attention's query, then its value
    bias: Rows
    forward: Matrix
    backward: Matrix
    complete: Floats  # weights, then the bias


class Decoder(NamedTuple):
    size: int  # padded
    labels: int
    recurrent: Matrix
    feedback: Rows  # a label's addition to the gates
    output: Matrix
    output_bias: Floats


class Paths(NamedTuple):
    """Scores of tag sequences."""

    first: Floats
    last: Floats
    out_of: Rows
    into: Rows  # the same moves, transposed
    by_intent: Rows
    spread: Floats  # [0]: the most that one move into an O or B- tag can gain on another
    inside_count: int
    inside: Ints  # pairs of an I- tag and its B- tag


class Tagger(NamedTuple):
    embedding: QuantisedRows
    pieces: int  # the rows after these are features
    encoder: Encoder
    from_states: Matrix  # to the intent decoder's gates, then the slot decoder's
    from_context: Matrix
    decoder_bias: Rows
    intent: Decoder
    slot: Decoder
    slot_from_intent: Rows
    vote_weight: Floats  # [0]
    paths: Paths


class Workspace(NamedTuple):
    """Everything that a call writes. Rows are words."""

    vectors: Rows
    quantised_vectors: QuantisedRows
    projected: Rows
    states: QuantisedRows
    attention: Floats
    context: Floats
    quantised_context: QuantisedRows
    decoder_gates: Rows
    cells: Floats
    hidden: Floats
    decoder_states: Bytes
    intent_logits: Floats
    intent_probabilities: Floats
    support: Floats
    tag_scores: Rows
    tag_probabilities: Rows
    # The results.
    confidences: Floats  # of each intent, then `complete`
    tags: Ints
    chosen_probabilities: Floats
    votes: Ints
