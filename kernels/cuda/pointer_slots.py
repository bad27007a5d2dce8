"""The CNN that gives each decoded value its slot. It runs at the end of the decoder's launch."""

from collections.abc import Callable

from .arithmetic import ZERO, warp_softmax
from .embedding import looker
from .intrinsics import barrier, device, floats, ints, strided, thread
from .layout import WARP, Pointer
from .matrices import linear
from .pointer_layout import DecoderPlan


def slot_classifier(plan: DecoderPlan) -> Callable[..., int]:
    model, at, threads, end, separator = plan.weights, plan.work, plan.threads, plan.end, plan.separator
    width, filters, slots, answer = model.embedding.width, model.filters.rows, model.value.rows, plan.answer
    filter_bias, slot_bias, look_up = model.filter_bias, model.slot_bias, looker(model.embedding, threads)
    convolve, from_sentence, from_value = (
        linear(matrix, plan.shared.tile, threads) for matrix in (model.filters, model.sentence, model.value)
    )

    @device
    def pool(pooled: Pointer, features: Pointer, ids: Pointer, words: int, start: int, stop: int) -> None:
        """Over `ids[start:stop]`, and wherever the sentence has one of them. Starting from zero does the ReLU."""
        for column in strided(thread(), filters, threads):
            peak = ZERO
            for member in range(start, stop):
                peak = max(peak, features[member * filters + column])
                if start:  # or they are the sentence itself
                    for word in range(words):
                        if ids[word] == ids[member]:
                            peak = max(peak, features[word * filters + column])
            pooled[column] = peak

    @device
    def classify(weights: Pointer, shared: Pointer, work: Pointer, words: int, tokens: int, result: Pointer) -> int:
        """Writes each value's distribution, and returns how many values there are. The whole block calls it."""
        if tokens == 1:
            return 0
        edged, rows = ints(work, at.fixed_cells), words + at.spare_rows
        ids, vectors, features = ints(edged, 1), floats(edged, rows * at.vectors), floats(edged, rows * at.features)
        pools, logits = floats(work, at.pools), floats(work, at.logits)
        look_up(weights, vectors, edged, words + 2 + tokens)
        convolve(
            weights, shared, (features, filters), (floats(weights, filter_bias), 0), (vectors, width), words + tokens
        )
        pool(pools, features, ids, words, 0, words)
        values, start = 0, words + 1
        for position in range(words + 1, words + 1 + tokens):
            if ids[position] == end or ids[position] == separator:
                if position > start:
                    values += 1
                    pool(floats(pools, values * filters), features, ids, words, start, position)
                start = position + 1
        barrier()
        from_sentence(weights, shared, (logits, 0), (floats(weights, slot_bias), 0), (pools, 0), 1)
        from_value(
            weights, shared, (floats(logits, slots), slots), (logits, 0), (floats(pools, filters), filters), values
        )
        for value in strided(thread() // WARP, values, threads // WARP):
            warp_softmax(floats(result, answer.slots + value * slots), floats(logits, (1 + value) * slots), slots)
        return values

    return classify
