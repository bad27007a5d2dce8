"""The plans of the tagger's two kernels. They meet at the decoders' input gates: 8 x `decoder_size` floats a word."""

from typing import NamedTuple

from .layout import Arena, Directions, Matrix, Table, Tile, byte_cells, threads_for, whole

LABEL_CELLS = 3  # a word's tag, that tag's probability, and its likeliest intent
TEAM = 4  # lanes that share the search for the best move into a tag


class EncoderWeights(NamedTuple):
    embedding: Table  # a row for each piece, then for each feature
    input: Matrix  # both directions' gates, then the attention's query, then its value
    input_bias: int
    forward: Matrix
    backward: Matrix
    complete: int  # weights, then the bias
    from_states: Matrix  # to the intent decoder's gates, then the slot decoder's
    from_context: Matrix
    decoder_bias: int
    cells: int


class EncoderWork(NamedTuple):
    """One word's floats."""

    vector: int
    projected: int
    states: int
    context: int
    cells: int


class EncoderPlan(NamedTuple):
    embedding_size: int
    size: int
    attention_size: int
    pieces: int
    weights: EncoderWeights
    work: EncoderWork
    tile: Tile
    directions: Directions
    shared_cells: int
    threads: int

    @property
    def kernel(self) -> str:
        return "tagger_encoder"


def plan_encoder(embedding: int, size: int, attention: int, decoder: int, pieces: int, features: int) -> EncoderPlan:
    projected = 8 * size + embedding + attention
    arena = Arena()
    weights = EncoderWeights(
        embedding=arena.table(pieces + features, embedding),
        input=arena.matrix(projected, embedding),
        input_bias=arena.take(projected),
        forward=arena.matrix(4 * size, size),
        backward=arena.matrix(4 * size, size),
        complete=arena.take(size + 1),
        from_states=arena.matrix(8 * decoder, 2 * size),
        from_context=arena.matrix(8 * decoder, attention),
        decoder_bias=arena.take(8 * decoder),
        cells=arena.cells,
    )
    arena = Arena()
    work = EncoderWork(
        arena.take(embedding), arena.take(projected), arena.take(2 * size), arena.take(attention), arena.cells
    )
    arena = Arena()
    tile, directions = arena.tile(weights.input, weights.from_states, weights.from_context), arena.directions(size)
    threads = threads_for(4 * size, 8 * decoder)
    return EncoderPlan(embedding, size, attention, pieces, weights, work, tile, directions, arena.cells, threads)


class DecoderWeights(NamedTuple):
    """A matrix has the intent decoder's rows, then the slot decoder's."""

    recurrent: Matrix
    from_intents: Matrix
    from_tags: Matrix  # zeros for the intent decoder
    output: Matrix
    output_bias: int
    vote_weight: int
    first: int
    between: int  # (from / TEAM, to, TEAM)
    last: int
    by_intent: int
    cells: int


class DecoderWork(NamedTuple):
    """One word's cells, an entry for each tag."""

    scores: int  # log probabilities
    sources: int  # the tag before it on its best path
    cells: int


class DecoderShared(NamedTuple):
    """The first six have the intent decoder's part, then the slot decoder's."""

    gates: int
    memories: int
    states: int
    logits: int
    masses: int  # the last distributions, as bytes whose largest is 255
    mass_scales: int
    confidences: int
    support: int
    intent: int
    paths: int  # the best score into each tag, for two words in turn


class DecoderPlan(NamedTuple):
    size: int
    intents: int
    tags: int
    spans: int  # where they begin in a request, after a byte for each intent that says whether it is allowed
    choice_cells: int  # a sentence's intent, then every intent's confidence
    weights: DecoderWeights
    work: DecoderWork
    shared: DecoderShared
    shared_cells: int
    threads: int

    @property
    def kernel(self) -> str:
        return "tagger_decoder"


def plan_decoder(size: int, intents: int, tags: int) -> DecoderPlan:
    padded_tags = TEAM * whole(tags, TEAM)
    arena = Arena()
    weights = DecoderWeights(
        recurrent=arena.matrix(8 * size, size),
        from_intents=arena.matrix(8 * size, intents),
        from_tags=arena.matrix(8 * size, tags),
        output=arena.matrix(intents + tags, size),
        output_bias=arena.take(intents + tags),
        vote_weight=arena.take(1),
        first=arena.take(tags),
        between=arena.take(padded_tags * tags),
        last=arena.take(tags),
        by_intent=arena.take(intents * tags),
        cells=arena.cells,
    )
    arena = Arena()
    work = DecoderWork(arena.take(tags), arena.take(tags), arena.cells)
    arena = Arena()
    shared = DecoderShared(
        gates=arena.take(8 * size),
        memories=arena.take(2 * size),
        states=arena.take(2 * byte_cells(size)),
        logits=arena.take(intents + tags),
        masses=arena.take(byte_cells(intents) + byte_cells(tags)),
        mass_scales=arena.take(2),
        confidences=arena.take(intents),
        support=arena.take(intents),
        intent=arena.take(1),
        paths=arena.take(2 * padded_tags),
    )
    threads = threads_for(8 * size, intents + tags)
    return DecoderPlan(
        size, intents, tags, byte_cells(intents), 1 + intents, weights, work, shared, arena.cells, threads
    )
