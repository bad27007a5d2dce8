"""The tagger's records. LSTM gates lie in torch's order (input, forget, cell, output), each padded to whole vectors."""

from typing import NamedTuple

from .layout import Bytes, Floats, Ints, Matrix, QuantisedRows, Rows

KEY_IDS = 8  # a word with more features and pieces is not remembered
INDEX_SIZE = 4096


class Encoder(NamedTuple):
    embedding: QuantisedRows
    pieces: int  # the rows after these are features
    size: int  # of one direction, padded
    input: Matrix  # both directions' gates, then the attention's query, then its value
    bias: Rows
    forward: Matrix
    backward: Matrix
    complete: Floats  # weights, then the bias
    from_states: Matrix  # to the intent decoder's gates, then the slot decoder's
    from_context: Matrix
    decoder_bias: Rows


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
    inside_moves: Floats  # from each of the two into the I- tag


class Decoders(NamedTuple):
    intent: Decoder
    slot: Decoder
    slot_from_intent: Rows
    vote_weight: Floats  # [0]
    paths: Paths


class Tagger(NamedTuple):
    encoder: Encoder
    decoders: Decoders


class WordStore(NamedTuple):
    """What depends on a word alone, kept from call to call. Rows are written in a ring."""

    capacity: int
    cursor: Ints  # [0]: the next row to write
    index: Ints  # from a word's hash to the row that last held such a word
    keys: Ints  # each row's word, as `KEY_IDS` ids
    vectors: Rows
    projected: Rows


class EncoderSpace(NamedTuple):
    """Rows are words."""

    store: WordStore
    rows: Ints  # each word's row in the store
    quantised_vectors: QuantisedRows
    gates: Floats
    cells: Floats
    hidden: Floats
    states: QuantisedRows
    attention: Floats
    context: Floats
    quantised_context: QuantisedRows
    decoder_gates: Rows


class DecoderSpace(NamedTuple):
    cells: Floats
    hidden: Floats
    states: Bytes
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


class Workspace(NamedTuple):
    """Everything that a call writes."""

    encoder: EncoderSpace
    decoders: DecoderSpace


class Batch(NamedTuple):
    """A workspace, and room for the results of several sentences, end to end."""

    workspace: Workspace
    lengths: Ints  # in words
    intents: Ints
    confidences: Floats
    tags: Ints
    chosen_probabilities: Floats
    votes: Ints
