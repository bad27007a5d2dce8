"""The best legal sequence of BIO tags."""

import math
from collections.abc import Callable

from .arithmetic import LOWEST, best_of, warp_argmax
from .intrinsics import barrier, device, floats, ints, strided, thread
from .layout import WARP, Pointer, whole
from .tagger_layout import LABEL_CELLS, TEAM, DecoderPlan


def viterbi(plan: DecoderPlan) -> Callable[..., None]:
    tags, threads, at, stride, paths = plan.tags, plan.threads, plan.work, plan.work.cells, plan.shared.paths
    first, between, last = plan.weights.first, plan.weights.between, plan.weights.last
    by_intent, turns = plan.weights.by_intent, whole(tags, TEAM)
    width = turns * TEAM

    @device
    def extend(weights: Pointer, work: Pointer, bias: Pointer, previous: Pointer, current: Pointer) -> None:
        """The best path into each tag of one word."""
        member = thread() % TEAM
        for lowest in strided(0, tags, threads // TEAM):
            wanted = lowest + thread() // TEAM
            tag = min(wanted, tags - 1)  # a team with no tag still joins its warp's shuffles
            # Less the last score of tag 0, so that a long sentence loses no precision.
            own = floats(work, at.scores)[tag] + bias[tag] - previous[0]
            moves, best, best_turn = floats(weights, between + tag * TEAM + member), LOWEST, 0
            for turn in range(turns):
                score = previous[turn * TEAM + member] + moves[turn * tags * TEAM]
                if score > best:
                    best, best_turn = score, turn
            way_in, source = best_of(best, best_turn * TEAM + member, TEAM)
            if member == 0 and wanted < tags:
                current[tag] = way_in + own
                ints(work, at.sources)[tag] = source

    @device
    def trace_back(work: Pointer, words: int, tag: int, labels: Pointer) -> None:
        for word in range(words - 1, -1, -1):
            labels[word * LABEL_CELLS] = tag
            floats(labels, word * LABEL_CELLS)[1] = math.exp(floats(work, word * stride + at.scores)[tag])
            if word:
                tag = ints(work, word * stride + at.sources)[tag]

    @device
    def best_path(weights: Pointer, shared: Pointer, work: Pointer, words: int, intent: int, labels: Pointer) -> None:
        """Writes each word's tag and its probability. The whole block calls it."""
        bias = floats(weights, by_intent + intent * tags)
        for tag in strided(thread(), tags, threads):
            floats(shared, paths)[tag] = floats(weights, first)[tag] + floats(work, at.scores)[tag] + bias[tag]
        barrier()
        for word in range(1, words):
            previous, current = floats(shared, paths + (1 - word % 2) * width), floats(shared, paths + word % 2 * width)
            extend(weights, ints(work, word * stride), bias, previous, current)
            barrier()
        if thread() < WARP:
            final = floats(shared, paths + (words - 1) % 2 * width)
            for tag in strided(thread(), tags, WARP):
                final[tag] += floats(weights, last)[tag]
            ending = warp_argmax(final, tags)[1]
            if thread() == 0:
                trace_back(work, words, ending, labels)

    return best_path
