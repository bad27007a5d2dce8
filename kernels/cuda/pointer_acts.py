"""The CNN for dialogue acts as one kernel: an n-best list and its context in, logits out."""

from collections.abc import Callable

from .arithmetic import ZERO, clear
from .embedding import looker
from .intrinsics import barrier, block, device, floats, ints, shared_memory, strided, thread
from .layout import Pointer
from .matrices import linear
from .pointer_layout import TURN_CELLS, WIDTH, ActsPlan


def build(plan: ActsPlan) -> Callable[..., None]:
    model, at, threads, end, shared_cells = plan.weights, plan.work, plan.threads, plan.end, plan.shared_cells
    width, filters, size, outputs = model.embedding.width, model.filters.rows, model.hidden.rows, model.output.rows
    filter_bias, hidden_bias, output_bias, additions = (
        model.filter_bias,
        model.hidden_bias,
        model.output_bias,
        model.context,
    )
    allocate, look_up = shared_memory(shared_cells), looker(model.embedding, threads)
    convolve, to_hidden, to_output = (
        linear(matrix, plan.tile, threads) for matrix in (model.filters, model.hidden, model.output)
    )

    @device
    def pool(pooled: Pointer, features: Pointer, ids: Pointer, rows: int, shares: Pointer) -> None:
        """Each hypothesis's largest features, mixed by weight. Starting from zero does the ReLU."""
        for column in strided(thread(), filters, threads):
            mixed, peak, hypothesis = ZERO, ZERO, 0
            for row in range(1, rows):
                if ids[row] == end:
                    mixed += shares[hypothesis] * peak
                    peak, hypothesis = ZERO, hypothesis + 1
                else:
                    peak = max(peak, features[(row - 1) * filters + column])
            pooled[column] = mixed
        barrier()

    @device
    def add_context(weights: Pointer, hidden: Pointer, context: Pointer) -> None:
        for unit in strided(thread(), size, threads):
            total, position = hidden[unit], 0
            while context[position] >= 0:
                total += floats(weights, additions + context[position] * size)[unit]
                position += 1
            hidden[unit] = max(ZERO, total)
        barrier()

    def score(weights: Pointer, request: Pointer, all_work: Pointer, scores: Pointer) -> None:
        turn = ints(request, block() * TURN_CELLS)
        first, rows, heard, shares, context = turn[0], turn[1], turn[2], turn[3], turn[4]
        shared, work = allocate(), ints(all_work, block() * at.fixed_cells + first * at.row_cells)
        ids, pooled, hidden = ints(work, at.fixed_cells), floats(work, at.pooled), floats(work, at.hidden)
        vectors, features = floats(ids, rows * at.vectors), floats(ids, rows * at.features)
        for row in strided(thread(), rows, threads):
            ids[row] = request[heard + row]
        clear(shared, shared_cells, threads)
        look_up(weights, vectors, ids, rows)
        bias = floats(weights, filter_bias), 0
        convolve(weights, shared, (features, filters), bias, (vectors, width), rows - WIDTH + 1)
        pool(pooled, features, ids, rows, floats(request, shares))
        to_hidden(weights, shared, (hidden, 0), (floats(weights, hidden_bias), 0), (pooled, 0), 1)
        add_context(weights, hidden, ints(request, context))
        target = floats(scores, block() * outputs), 0
        to_output(weights, shared, target, (floats(weights, output_bias), 0), (hidden, 0), 1)

    return score
