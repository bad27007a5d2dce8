"""The plans of the pointer-generator's three kernels: the act CNN, the encoder, and the decoder with its slot CNN.

A block's work has a fixed part, then arrays that grow with its turn. Their offsets are multiplied by its rows.
"""

from typing import NamedTuple

from .layout import WARP, Arena, Directions, Matrix, Table, Tile, byte_cells, threads_for

WIDTH = 3  # words under a filter
DECODER_THREADS = 256  # at most: with more, each has too few registers for the loop
TURN_CELLS = 5  # a turn's first row of work and its rows; where its ids, its weights and its context lie


class ActsWeights(NamedTuple):
    embedding: Table
    filters: Matrix
    filter_bias: int
    hidden: Matrix
    hidden_bias: int
    context: int  # floats, a row for each feature
    output: Matrix
    output_bias: int
    cells: int


class ActsWork(NamedTuple):
    pooled: int
    hidden: int
    fixed_cells: int
    vectors: int  # after the ids
    features: int
    row_cells: int


class ActsPlan(NamedTuple):
    end: int
    weights: ActsWeights
    work: ActsWork
    tile: Tile
    shared_cells: int
    threads: int

    @property
    def kernel(self) -> str:
        return "pointer_acts"


def plan_acts(embedding: int, filters: int, hidden: int, words: int, features: int, outputs: int, end: int) -> ActsPlan:
    arena = Arena()
    weights = ActsWeights(
        embedding=arena.table(words, embedding),
        filters=arena.matrix(filters, WIDTH * embedding),
        filter_bias=arena.take(filters),
        hidden=arena.matrix(hidden, filters),
        hidden_bias=arena.take(hidden),
        context=arena.take(features * hidden),
        output=arena.matrix(outputs, hidden),
        output_bias=arena.take(outputs),
        cells=arena.cells,
    )
    work = ActsWork(0, filters, filters + hidden, 1, 1 + embedding, 1 + embedding + filters)
    arena = Arena()
    tile = arena.tile(weights.filters, weights.hidden, weights.output)
    return ActsPlan(end, weights, work, tile, arena.cells, threads_for(filters, hidden, outputs))


class EncoderWeights(NamedTuple):
    embedding: Table
    input: Matrix  # both directions' gates
    input_bias: int
    forward: Matrix
    backward: Matrix
    recurrent_bias: int
    key: Matrix
    key_bias: int
    start: Matrix
    start_bias: int
    complete: int  # weights, then the bias
    cells: int


class EncoderWork(NamedTuple):
    vectors: int  # after the ids
    projected: int
    row_cells: int


class EncoderPlan(NamedTuple):
    size: int
    weights: EncoderWeights
    work: EncoderWork
    tile: Tile
    directions: Directions
    shared_cells: int
    threads: int

    @property
    def kernel(self) -> str:
        return "pointer_encoder"


def plan_encoder(embedding: int, size: int, decoder: int, words: int) -> EncoderPlan:
    arena = Arena()
    weights = EncoderWeights(
        embedding=arena.table(words, embedding),
        input=arena.matrix(6 * size, embedding),
        input_bias=arena.take(6 * size),
        forward=arena.matrix(3 * size, size),
        backward=arena.matrix(3 * size, size),
        recurrent_bias=arena.take(6 * size),
        key=arena.matrix(decoder, 2 * size),
        key_bias=arena.take(decoder),
        start=arena.matrix(decoder, 2 * size),
        start_bias=arena.take(decoder),
        complete=arena.take(size + 1),
        cells=arena.cells,
    )
    work = EncoderWork(1, 1 + embedding, 1 + embedding + 6 * size)
    arena = Arena()
    tile, directions = arena.tile(weights.input, weights.key), arena.directions(size)
    return EncoderPlan(size, weights, work, tile, directions, arena.cells, threads_for(3 * size, decoder))


class DecoderWeights(NamedTuple):
    embedding: Table
    from_input: Matrix
    from_context: Matrix
    recurrent: Matrix
    input_bias: int
    recurrent_bias: int
    query: Matrix
    attention: int
    generator_state: Matrix
    generator_context: Matrix
    generator_bias: int
    gate: int  # weights for `DecoderShared.summary`, then the bias
    filters: Matrix
    filter_bias: int
    sentence: Matrix
    value: Matrix
    slot_bias: int
    cells: int


class DecoderWork(NamedTuple):
    """A turn has `spare_rows` more rows than words: the slot CNN reads END, the sentence, END, and the tokens."""

    generated: int
    pools: int  # the sentence's, then each value's
    logits: int  # likewise
    fixed_cells: int
    spare_rows: int
    attention: int  # after the ids
    vectors: int
    features: int
    row_cells: int


class DecoderShared(NamedTuple):
    tile: Tile
    gates: int
    summary: int  # floats: the state, the context, then the last token's vector
    state: int  # the same three as bytes
    context: int
    input: int
    query: int
    gate: int
    masses: int  # each warp's likeliest token
    tokens: int


class Answer(NamedTuple):
    """One turn's cells. The first two count its tokens and its values."""

    tokens: int
    probabilities: int
    slots: int
    cells: int


class DecoderPlan(NamedTuple):
    steps: int
    end: int
    separator: int
    weights: DecoderWeights
    work: DecoderWork
    shared: DecoderShared
    answer: Answer
    shared_cells: int
    threads: int

    @property
    def kernel(self) -> str:
        return "pointer_decoder"


def plan_decoder(
    *,
    embedding: int,
    states: int,
    size: int,
    filters: int,
    words: int,
    generated: int,
    slots: int,
    steps: int,
    end: int,
    separator: int,
) -> DecoderPlan:
    values, threads = steps // 2, min(DECODER_THREADS, threads_for(3 * size, states, filters))
    arena = Arena()
    weights = DecoderWeights(
        embedding=arena.table(words, embedding),
        from_input=arena.matrix(3 * size, embedding),
        from_context=arena.matrix(3 * size, states),
        recurrent=arena.matrix(3 * size, size),
        input_bias=arena.take(3 * size),
        recurrent_bias=arena.take(3 * size),
        query=arena.matrix(size, size),
        attention=arena.take(size),
        generator_state=arena.matrix(generated, size),
        generator_context=arena.matrix(generated, states),
        generator_bias=arena.take(generated),
        gate=arena.take(size + states + embedding + 1),
        filters=arena.matrix(filters, WIDTH * embedding),
        filter_bias=arena.take(filters),
        sentence=arena.matrix(slots, filters),
        value=arena.matrix(slots, filters),
        slot_bias=arena.take(slots),
        cells=arena.cells,
    )
    arena = Arena()
    work = DecoderWork(
        generated=arena.take(generated),
        pools=arena.take((1 + values) * filters),
        logits=arena.take((1 + values) * slots),
        fixed_cells=arena.cells,
        spare_rows=2 + steps,
        attention=1,
        vectors=2,
        features=2 + embedding,
        row_cells=2 + embedding + filters,
    )
    arena = Arena()
    shared = DecoderShared(
        tile=arena.tile(weights.filters, weights.value),
        gates=arena.take(4 * size),
        summary=arena.take(size + states + embedding),
        state=arena.take(byte_cells(size)),
        context=arena.take(byte_cells(states)),
        input=arena.take(byte_cells(embedding)),
        query=arena.take(size),
        gate=arena.take(1),
        masses=arena.take(threads // WARP),
        tokens=arena.take(threads // WARP),
    )
    answer = Answer(2, 2 + steps, 2 + 2 * steps, 2 + 2 * steps + values * slots)
    return DecoderPlan(steps, end, separator, weights, work, shared, answer, arena.cells, threads)
