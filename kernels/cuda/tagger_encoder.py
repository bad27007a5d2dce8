"""The tagger's encoder as one kernel: piece ids in; the decoders' input gates and `complete` out."""

import math
from collections.abc import Callable

from .arithmetic import LOWEST, ONE, ZERO, clear, warp_dot, warp_logistic
from .embedding import embedder
from .intrinsics import block, device, floats, ints, local_floats, shared_memory, strided, thread
from .layout import SPAN_CELLS, WARP, Pointer, whole
from .matrices import linear
from .recurrent import LSTM, bidirectional
from .tagger_layout import EncoderPlan


def _attention(plan: EncoderPlan) -> Callable[..., None]:
    """A warp for each word. Its softmax is rescaled as it goes, so a sentence of any length needs no table."""
    width, size, at, stride = plan.embedding_size, plan.attention_size, plan.work, plan.work.cells
    query = at.projected + 8 * plan.size
    rounds, warps = whole(size, WARP), plan.threads // WARP
    own_floats = local_floats(rounds)

    @device
    def attend(work: Pointer, words: int) -> None:
        lane, totals = thread() % WARP, own_floats()
        for word in strided(thread() // WARP, words, warps):
            peak, mass = LOWEST, ZERO
            for index in range(rounds):
                totals[index] = ZERO
            for other in range(words):
                score = warp_dot(floats(work, word * stride + query), floats(work, other * stride + at.vector), width)
                raised = max(peak, score)
                kept, weight = math.exp(peak - raised), math.exp(score - raised)
                peak, mass = raised, mass * kept + weight
                values = floats(work, other * stride + query + width)
                for index in range(rounds):
                    totals[index] = totals[index] * kept + weight * values[min(index * WARP + lane, size - 1)]
            for index in range(rounds):
                if index * WARP + lane < size:
                    floats(work, word * stride + at.context)[index * WARP + lane] = totals[index] * (ONE / mass)

    return attend


def build(plan: EncoderPlan) -> Callable[..., None]:
    model, at, stride, size, threads = plan.weights, plan.work, plan.work.cells, plan.size, plan.threads
    input_bias, decoder_bias, complete = model.input_bias, model.decoder_bias, model.complete
    gate_count, shared_cells = model.from_states.rows, plan.shared_cells
    allocate = shared_memory(shared_cells)
    embed = embedder(model.embedding, plan.pieces)
    attend, recur = _attention(plan), bidirectional(LSTM, model.forward, model.backward, plan.directions, threads)
    project, from_states, from_context = (
        linear(matrix, plan.tile, threads) for matrix in (model.input, model.from_states, model.from_context)
    )

    def encode(
        weights: Pointer,
        spans: Pointer,
        starts: Pointer,
        pieces: Pointer,
        all_work: Pointer,
        all_gates: Pointer,
        completes: Pointer,
    ) -> None:
        """`pieces` are from `Vocabulary.encode`. `starts` says where each word's begin, and where the last's end."""
        first, words = spans[block() * SPAN_CELLS], spans[block() * SPAN_CELLS + 1]
        shared, work = allocate(), ints(all_work, first * stride)
        for word in strided(thread() // WARP, words, threads // WARP):
            embed(
                weights, floats(work, word * stride + at.vector), pieces, starts[first + word], starts[first + word + 1]
            )
        clear(shared, shared_cells, threads)
        vectors, projected = (floats(work, at.vector), stride), (floats(work, at.projected), stride)
        bias, states = floats(weights, input_bias), (floats(work, at.states), stride)
        project(weights, shared, projected, (bias, 0), vectors, words)
        attend(work, words)
        recur(weights, shared, states, projected, bias, words)
        gates = floats(all_gates, first * gate_count), gate_count
        from_states(weights, shared, gates, (floats(weights, decoder_bias), 0), states, words)
        from_context(weights, shared, gates, gates, (floats(work, at.context), stride), words)
        if thread() < WARP:
            last = floats(work, (words - 1) * stride + at.states)
            warp_logistic(floats(completes, block()), last, floats(weights, complete), size)

    return encode
