"""The BiGRU as one kernel: ids in; states, attention keys, the decoder's first state and `complete` out."""

from collections.abc import Callable

from .arithmetic import clear, tanh, warp_logistic
from .embedding import looker
from .intrinsics import block, floats, ints, shared_memory, strided, thread
from .layout import SPAN_CELLS, WARP, Pointer
from .matrices import linear
from .pointer_layout import EncoderPlan
from .recurrent import GRU, bidirectional


def build(plan: EncoderPlan) -> Callable[..., None]:
    model, at, size, threads, shared_cells = plan.weights, plan.work, plan.size, plan.threads, plan.shared_cells
    width, decoder, memories = model.embedding.width, model.key.rows, plan.directions.memories
    allocate, look_up = shared_memory(shared_cells), looker(model.embedding, threads)
    project, to_keys, to_start = (
        linear(matrix, plan.tile, threads) for matrix in (model.input, model.key, model.start)
    )
    recur = bidirectional(GRU, model.forward, model.backward, plan.directions, threads)

    def encode(
        weights: Pointer,
        spans: Pointer,
        heard: Pointer,
        all_work: Pointer,
        all_states: Pointer,
        all_keys: Pointer,
        starts: Pointer,
        completes: Pointer,
    ) -> None:
        first, words = spans[block() * SPAN_CELLS], spans[block() * SPAN_CELLS + 1]
        shared, ids = allocate(), ints(all_work, first * at.row_cells)
        vectors, projected = floats(ids, words * at.vectors), (floats(ids, words * at.projected), 6 * size)
        for word in strided(thread(), words, threads):
            ids[word] = heard[first + word]
        clear(shared, shared_cells, threads)
        look_up(weights, vectors, ids, words)
        project(weights, shared, projected, (floats(weights, model.input_bias), 0), (vectors, width), words)
        states, last = (floats(all_states, first * 2 * size), 2 * size), floats(shared, memories)
        recur(weights, shared, states, projected, floats(weights, model.recurrent_bias), words)
        keys, start = (floats(all_keys, first * decoder), decoder), floats(starts, block() * decoder)
        to_keys(weights, shared, keys, (floats(weights, model.key_bias), 0), states, words)
        to_start(weights, shared, (start, 0), (floats(weights, model.start_bias), 0), (last, 0), 1)
        for unit in strided(thread(), decoder, threads):
            start[unit] = tanh(start[unit])
        if thread() < WARP:
            warp_logistic(floats(completes, block()), last, floats(weights, model.complete), size)

    return encode
