"""The pointer-generator's greedy loop, with its attention and scatter-add, then the slot CNN, as one kernel."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .arithmetic import LEVELS, ONE, UNIT_SCALE, ZERO, best_of, clear, tanh, warp_logistic, warp_softmax, warp_sum
from .intrinsics import barrier, block, device, floats, ints, nearest, shared_memory, signed_bytes, strided, thread
from .layout import SPAN_CELLS, WARP, Pointer
from .matrices import product, share_registers
from .pointer_layout import DecoderPlan
from .pointer_slots import slot_classifier
from .recurrent import advance_gru, store_gru


def _attention(plan: DecoderPlan) -> Callable[..., None]:
    model, common, threads = plan.weights, plan.shared, plan.threads
    size, width, scorer = model.query.rows, model.from_context.columns, model.attention

    @device
    def attend(
        weights: Pointer, shared: Pointer, attention: Pointer, states: Pointer, keys: Pointer, words: int
    ) -> None:
        """From the query, the weight of each word and the new context."""
        query = floats(shared, common.query)
        for word in strided(thread() // WARP, words, threads // WARP):
            total = ZERO
            for unit in strided(thread() % WARP, size, WARP):
                total += floats(weights, scorer)[unit] * tanh(keys[word * size + unit] + query[unit])
            total = warp_sum(total)
            if thread() % WARP == 0:
                attention[word] = total
        barrier()
        if thread() < WARP:
            warp_softmax(attention, attention, words)
        barrier()
        for column in strided(thread(), width, threads):
            mixed = ZERO
            for other in range(words):
                mixed += attention[other] * states[other * width + column]
            floats(shared, common.summary + size)[column] = mixed
            signed_bytes(shared, common.context)[column] = nearest(mixed * LEVELS)
        barrier()

    return attend


def _generator(plan: DecoderPlan) -> Callable[..., None]:
    model, common, threads = plan.weights, plan.shared, plan.threads
    count, bias, gate = model.generator_state.rows, model.generator_bias, model.gate
    summary = model.query.rows + model.from_context.columns + model.embedding.width
    hold_state, from_state = product(model.generator_state, count, 1)
    hold_context, from_context = product(model.generator_context, count, 1)

    @device
    def generate(weights: Pointer, shared: Pointer, generated: Pointer) -> None:
        """The generator's distribution, and the gate that weighs it against copying."""
        for row in strided(thread(), count, threads):
            total = from_state(hold_state(weights, row), weights, row, ints(shared, common.state))
            total += from_context(hold_context(weights, row), weights, row, ints(shared, common.context))
            generated[row] = floats(weights, bias)[row] + total * UNIT_SCALE
        barrier()
        if thread() < WARP:
            warp_softmax(generated, generated, count)
        elif thread() < 2 * WARP:
            warp_logistic(floats(shared, common.gate), floats(shared, common.summary), floats(weights, gate), summary)
        barrier()

    return generate


def _chooser(plan: DecoderPlan) -> Callable[..., tuple[float, int]]:
    common, threads, count = plan.shared, plan.threads, plan.weights.generator_state.rows

    @device
    def choose(
        shared: Pointer, generated: Pointer, attention: Pointer, heard: Pointer, words: int
    ) -> tuple[float, int]:
        """The likeliest token of the mixture, and its probability, in every thread.

        The scatter-add is done as a gather: atomic additions come in any order, so answers would vary by a bit.
        """
        gate, best, likeliest = floats(shared, common.gate)[0], -ONE, 0
        for candidate in strided(thread(), count + words, threads):
            token, copied = candidate if candidate < count else heard[candidate - count], ZERO
            if candidate >= count:  # a generator's word that was heard is a candidate twice, and wins as this one
                for word in range(words):
                    if heard[word] == token:
                        copied += attention[word]
            mass = (ONE - gate) * copied + (gate * generated[token] if token < count else ZERO)
            if mass > best or (mass == best and token < likeliest):
                best, likeliest = mass, token
        masses, tokens, lane = floats(shared, common.masses), ints(shared, common.tokens), thread() % WARP
        in_warp = best_of(best, likeliest, WARP)
        if lane == 0:
            masses[thread() // WARP], tokens[thread() // WARP] = in_warp
        barrier()
        mass_so_far, chosen = masses[0], tokens[0]
        for warp in range(1, threads // WARP):
            if masses[warp] > mass_so_far or (masses[warp] == mass_so_far and tokens[warp] < chosen):
                mass_so_far, chosen = masses[warp], tokens[warp]
        return min(ONE, mass_so_far), chosen

    return choose


def _loop(plan: DecoderPlan) -> Callable[..., int]:
    model, common, threads, answer = plan.weights, plan.shared, plan.threads, plan.answer
    table, size, steps, end = model.embedding, model.query.rows, plan.steps, plan.end
    vector, input_bias, recurrent_bias = size + model.from_context.columns, model.input_bias, model.recurrent_bias
    looped = model.recurrent, model.from_context, model.from_input, model.query
    shares = share_registers(*looped)
    (hold_recurrent, recurrent), (hold_context, from_context), (hold_input, from_input), (hold_query, to_query) = (
        product(matrix, threads, quads) for matrix, quads in zip(looped, shares, strict=True)
    )
    attend, generate, choose = _attention(plan), _generator(plan), _chooser(plan)

    @device
    def feed(weights: Pointer, shared: Pointer, token: int) -> float:
        """Make this the input, and return the scale of its bytes."""
        row = token if token < table.rows else 0
        scale = floats(weights, table.scales)[row]
        for column in strided(thread(), table.width, threads):
            stored = signed_bytes(weights, table.values)[row * table.width + column]
            signed_bytes(shared, common.input)[column] = stored
            floats(shared, common.summary + vector)[column] = np.float32(stored) * scale
        barrier()
        return scale

    @device
    def run(weights: Pointer, shared: Pointer, memory: Any, work: Any, words: int, result: Pointer) -> int:
        """Returns the number of tokens. They also go on after the sentence and its END, in `heard`."""
        (states, keys), (heard, attention, generated) = memory, work
        held_recurrent, held_context = hold_recurrent(weights, thread()), hold_context(weights, thread())
        held_input, held_query = hold_input(weights, thread()), hold_query(weights, thread())
        gates, state, token = floats(shared, common.gates), ints(shared, common.state), end
        for step in range(steps):
            scale = feed(weights, shared, token)
            for row in strided(thread(), 3 * size, threads):
                given = floats(weights, input_bias)[row]
                given += from_input(held_input, weights, row, ints(shared, common.input)) * scale
                given += from_context(held_context, weights, row, ints(shared, common.context)) * UNIT_SCALE
                fed = recurrent(held_recurrent, weights, row, state) * UNIT_SCALE
                store_gru(gates, row, size, given, fed, floats(weights, recurrent_bias))
            barrier()
            for unit in strided(thread(), size, threads):
                advance_gru(gates, floats(shared, common.summary), state, unit, size)
            barrier()
            for unit in strided(thread(), size, threads):
                floats(shared, common.query)[unit] = to_query(held_query, weights, unit, state) * UNIT_SCALE
            barrier()
            attend(weights, shared, attention, states, keys, words)
            generate(weights, shared, generated)
            probability, token = choose(shared, generated, attention, heard, words)
            if thread() == 0:
                heard[words + 1 + step] = result[answer.tokens + step] = token
                floats(result, answer.probabilities)[step] = probability
            if token == end:
                return step + 1
        return steps

    return run


def build(plan: DecoderPlan) -> Callable[..., None]:
    at, common, threads, end, answer_cells = plan.work, plan.shared, plan.threads, plan.end, plan.answer.cells
    size, width, shared_cells = plan.weights.query.rows, plan.weights.from_context.columns, plan.shared_cells
    allocate, run, classify = shared_memory(shared_cells), _loop(plan), slot_classifier(plan)

    def decode(
        weights: Pointer,
        spans: Pointer,
        heard: Pointer,
        states: Pointer,
        keys: Pointer,
        starts: Pointer,
        all_work: Pointer,
        answers: Pointer,
    ) -> None:
        first, words = spans[block() * SPAN_CELLS], spans[block() * SPAN_CELLS + 1]
        if words == 0:  # a captured launch has a fixed number of blocks
            return
        shared, result = allocate(), ints(answers, block() * answer_cells)
        work = ints(all_work, block() * at.fixed_cells + (first + block() * at.spare_rows) * at.row_cells)
        ids, rows = ints(work, at.fixed_cells), words + at.spare_rows
        for row in strided(thread(), words + 2, threads):
            ids[row] = heard[first + row - 1] if 1 <= row <= words else end
        clear(shared, shared_cells, threads)
        for unit in strided(thread(), size, threads):
            start = floats(starts, block() * size)[unit]
            floats(shared, common.summary)[unit] = start
            signed_bytes(shared, common.state)[unit] = nearest(start * LEVELS)
        memory = floats(states, first * width), floats(keys, first * size)
        scratch = ints(ids, 1), floats(ids, rows * at.attention), floats(work, at.generated)
        tokens = run(weights, shared, memory, scratch, words, result)
        barrier()
        values = classify(weights, shared, work, words, tokens, result)
        if thread() == 0:
            result[0], result[1] = tokens, values

    return decode
