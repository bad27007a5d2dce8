"""Both decoders, their softmaxes, their feedback, the vote and Viterbi, as one kernel for the whole sentence.

Side 0 is the intent decoder and side 1 the slot decoder. Side 1 runs a word behind, so the two work at the same
time, and both are fed the same intent distribution.
"""

import math
from collections.abc import Callable

import numpy as np

from .arithmetic import ONE, UNIT_SCALE, ZERO, clear, warp_argmax, warp_sum
from .intrinsics import barrier, block, device, floats, ints, nearest, shared_memory, strided, thread, unsigned_bytes
from .layout import SPAN_CELLS, WARP, Pointer, byte_cells
from .matrices import product, share_registers
from .recurrent import advance_lstm
from .tagger_layout import LABEL_CELLS, DecoderPlan
from .viterbi import viterbi

MASS_LEVELS = np.float32(255)


def _softmax(plan: DecoderPlan) -> Callable[..., None]:
    intents, tags, common, scores = plan.intents, plan.tags, plan.shared, plan.work.scores
    intent_cells, vote_weight = byte_cells(intents), plan.weights.vote_weight

    @device
    def distribute(weights: Pointer, shared: Pointer, side: int, work: Pointer, labels: Pointer) -> None:
        """One warp turns a side's logits into its feedback, and keeps what the answer needs of this word."""
        lane, count = thread() % WARP, tags if side else intents
        logits = floats(shared, common.logits + side * intents)
        peak, likeliest = warp_argmax(logits, count)
        total = ZERO
        for label in strided(lane, count, WARP):
            mass = math.exp(logits[label] - peak)
            unsigned_bytes(shared, common.masses + side * intent_cells)[label] = nearest(mass * MASS_LEVELS)
            total += mass
        total = warp_sum(total)
        for label in strided(lane, count, WARP):
            score = logits[label] - peak - math.log(total)
            if side:
                floats(work, scores)[label] = score
            else:
                floats(shared, common.confidences)[label] += math.exp(score)
        if lane == 0:
            floats(shared, common.mass_scales)[side] = ONE / (MASS_LEVELS * total)
            if not side:
                labels[2] = likeliest
                floats(shared, common.support)[likeliest] += floats(weights, vote_weight)[0]

    return distribute


def _loop(plan: DecoderPlan) -> Callable[..., None]:
    model, size, intents, threads, common = plan.weights, plan.size, plan.intents, plan.threads, plan.shared
    label_count, output_bias, stride = model.output.rows, model.output_bias, plan.work.cells
    state_cells, intent_cells = byte_cells(size), byte_cells(intents)
    shares = share_registers(model.recurrent, model.output, model.from_intents, model.from_tags)
    hold_recurrent, recurrent = product(model.recurrent, threads, shares[0])
    hold_output, output = product(model.output, threads, shares[1])
    hold_intents, from_intents = product(model.from_intents, threads, shares[2], unsigned=True)
    hold_tags, from_tags = product(model.from_tags, threads, shares[3], unsigned=True)
    distribute = _softmax(plan)

    @device
    def run(weights: Pointer, shared: Pointer, given: Pointer, work: Pointer, words: int, labels: Pointer) -> None:
        held_recurrent, held_output = hold_recurrent(weights, thread()), hold_output(weights, thread())
        held_intents, held_tags = hold_intents(weights, thread()), hold_tags(weights, thread())
        gates, states, masses = floats(shared, common.gates), ints(shared, common.states), ints(shared, common.masses)
        mass_scales = floats(shared, common.mass_scales)
        for tick in range(words + 1):
            for row in strided(thread(), 8 * size, threads):
                side = 1 if row >= 4 * size else 0
                if 0 <= tick - side < words:
                    total = given[(tick - side) * 8 * size + row]
                    fed = recurrent(held_recurrent, weights, row, ints(states, side * state_cells)) * UNIT_SCALE
                    fed += from_intents(held_intents, weights, row, masses) * mass_scales[0]
                    if side:
                        fed += from_tags(held_tags, weights, row, ints(masses, intent_cells)) * mass_scales[1]
                    gates[row] = total + fed
            barrier()
            for unit in strided(thread(), 2 * size, threads):
                side = 1 if unit >= size else 0
                if 0 <= tick - side < words:
                    memories, state = floats(shared, common.memories + side * size), ints(states, side * state_cells)
                    advance_lstm(floats(gates, side * 4 * size), memories, state, unit - side * size, size)
            barrier()
            for label in strided(thread(), label_count, threads):
                bias, state = floats(weights, output_bias)[label], ints(states, state_cells if label >= intents else 0)
                floats(shared, common.logits)[label] = bias + output(held_output, weights, label, state) * UNIT_SCALE
            barrier()
            warp = thread() // WARP
            if warp < 2 and 0 <= tick - warp < words:
                word = tick - warp
                distribute(weights, shared, warp, ints(work, word * stride), ints(labels, word * LABEL_CELLS))
            barrier()

    return run


def build(plan: DecoderPlan) -> Callable[..., None]:
    intents, threads, common, spans, choice_cells = (
        plan.intents,
        plan.threads,
        plan.shared,
        plan.spans,
        plan.choice_cells,
    )
    gate_count, stride, shared_cells = 8 * plan.size, plan.work.cells, plan.shared_cells
    allocate, run, best_path = shared_memory(shared_cells), _loop(plan), viterbi(plan)

    @device
    def choose_intent(shared: Pointer, allowed: Pointer, words: int, choice: Pointer) -> None:
        support = floats(shared, common.support)
        for intent in strided(thread(), intents, threads):
            confidence = min(ONE, floats(shared, common.confidences)[intent] / np.float32(words))
            floats(choice, 1)[intent] = confidence
            support[intent] = support[intent] + confidence if allowed[intent] else -ONE
        barrier()
        if thread() < WARP:
            chosen = warp_argmax(support, intents)[1]
            if thread() == 0:
                choice[0] = shared[common.intent] = chosen
        barrier()

    def decode(
        weights: Pointer, request: Pointer, gates: Pointer, all_work: Pointer, choices: Pointer, all_labels: Pointer
    ) -> None:
        first, words = request[spans + block() * SPAN_CELLS], request[spans + block() * SPAN_CELLS + 1]
        if words == 0:  # a captured launch has a fixed number of blocks
            return
        shared, work, labels = allocate(), ints(all_work, first * stride), ints(all_labels, first * LABEL_CELLS)
        clear(shared, shared_cells, threads)
        run(weights, shared, floats(gates, first * gate_count), work, words, labels)
        choose_intent(shared, unsigned_bytes(request, 0), words, ints(choices, block() * choice_cells))
        best_path(weights, shared, work, words, shared[common.intent], labels)

    return decode
