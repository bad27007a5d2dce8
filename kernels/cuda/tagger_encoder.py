"""The tagger's encoder as one kernel: piece ids in; the decoders' input gates and `complete` out."""

import math
from collections.abc import Callable

from .arithmetic import LOWEST, ONE, UNIT_SCALE, ZERO, clear, lstm_cell, sigmoid, warp_dot
from .embedding import embedder
from .intrinsics import barrier, block, device, floats, ints, local_floats, shared_memory, strided, thread
from .layout import HELD_QUADS, WARP, Pointer, byte_cells, whole
from .matrices import linear, product
from .tagger_layout import SPAN_CELLS, EncoderPlan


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


def _bilstm(plan: EncoderPlan) -> Callable[..., None]:
    """Both directions at once. A thread holds a gate's weights for each."""
    size, threads, at, stride, common = plan.size, plan.threads, plan.work, plan.work.cells, plan.shared
    hold_forward, forward = product(plan.weights.forward, threads, HELD_QUADS // 2)
    hold_backward, backward = product(plan.weights.backward, threads, HELD_QUADS // 2)
    state_cells = byte_cells(size)

    @device
    def recur(weights: Pointer, shared: Pointer, work: Pointer, words: int) -> None:
        held_forward, held_backward = hold_forward(weights, thread()), hold_backward(weights, thread())
        gates, states = floats(shared, common.gates), ints(shared, common.states)
        for step in range(words):
            mirrored = words - 1 - step
            for row in strided(thread(), 4 * size, threads):
                ahead = floats(work, step * stride + at.projected)[row]
                behind = floats(work, mirrored * stride + at.projected)[4 * size + row]
                ahead += forward(held_forward, weights, row, states) * UNIT_SCALE
                behind += backward(held_backward, weights, row, ints(states, state_cells)) * UNIT_SCALE
                gates[row], gates[4 * size + row] = ahead, behind
            barrier()
            for unit in strided(thread(), 2 * size, threads):
                side = 1 if unit >= size else 0
                floats(work, (mirrored if side else step) * stride + at.states)[unit] = lstm_cell(
                    floats(gates, side * 4 * size),
                    floats(shared, common.memories + side * size),
                    ints(states, side * state_cells),
                    unit - side * size,
                    size,
                )
            barrier()

    return recur


def build(plan: EncoderPlan) -> Callable[..., None]:
    model, at, stride, size, threads = plan.weights, plan.work, plan.work.cells, plan.size, plan.threads
    input_bias, decoder_bias, complete = model.input_bias, model.decoder_bias, model.complete
    gate_count, shared_cells = model.from_states.rows, plan.shared_cells
    allocate = shared_memory(shared_cells)
    embed = embedder(model.embedding, model.embedding_scales, plan.embedding_size, plan.pieces)
    attend, recur = _attention(plan), _bilstm(plan)
    project, from_states, from_context = (
        linear(matrix, plan.shared.tile, threads) for matrix in (model.input, model.from_states, model.from_context)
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
        project(weights, shared, projected, (floats(weights, input_bias), 0), vectors, words)
        attend(work, words)
        recur(weights, shared, work, words)
        gates = floats(all_gates, first * gate_count), gate_count
        from_states(
            weights, shared, gates, (floats(weights, decoder_bias), 0), (floats(work, at.states), stride), words
        )
        from_context(weights, shared, gates, gates, (floats(work, at.context), stride), words)
        if thread() < WARP:
            logit = warp_dot(floats(work, (words - 1) * stride + at.states), floats(weights, complete), size)
            if thread() == 0:
                floats(completes, 0)[block()] = sigmoid(logit + floats(weights, complete)[size])

    return encode
