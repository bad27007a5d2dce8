"""The CNNs for dialogue acts and for slot types.

A convolution is one matrix product over words, giving each word's three taps, and then a sum of neighbours' taps.
"""

from .layout import LANES, PANEL, Floats, Ints, Matrix, QuantisedRows, Rows
from .matrices import multiply, multiply_rows
from .pointer_layout import END, SEPARATOR, STOP, UNKNOWN, Acts, Pointer, Workspace
from .simd import ROUNDER, Vector, fill_panel, inline, kernel, load, load_panel, maximum, store, store_low_bytes
from .vectors import add_scaled, quantise, row, set_all, softmax, whole_vectors


@inline
def known(word: int, words: int) -> int:
    return word if word < words else UNKNOWN


@inline
def look_up(out: QuantisedRows, index: int, table: QuantisedRows, word: int) -> None:
    source, target = row(table, word), row(out, index)
    for j in range(0, table.stride, LANES):
        store_low_bytes(target, j, load(source, j) + ROUNDER)
    out.scales[index] = table.scales[word]


@inline
def _window(taps: Rows, first: int, second: int, third: int, filters: int, column: int) -> Vector:
    left, right = load_panel(row(taps, first), column), load_panel(row(taps, third), 2 * filters + column)
    return left + load_panel(row(taps, second), filters + column) + right


@kernel
def _project(out: Floats, start: Floats, values: Floats, matrix: Matrix, scratch: QuantisedRows) -> None:
    quantise(scratch, 0, values, whole_vectors(matrix.inputs))
    multiply(out, start, scratch.values, scratch.scales[0], matrix, 0)


@inline
def _tap_distinct_words(acts: Acts, space: Workspace, ids: Ints, words: int) -> int:
    """The hypotheses of a list differ by little, so this is a quarter of the work. Returns how many there are."""
    distinct = position = 0
    while ids[position] != STOP:
        word = known(ids[position], words)
        if not space.places[word]:
            look_up(space.act_vectors, distinct, acts.embedding, word)
            space.distinct[distinct] = word
            distinct += 1
            space.places[word] = distinct
        position += 1
    multiply_rows(space.taps, acts.filters.bias, space.act_vectors, distinct, acts.filters.taps)
    return distinct


@inline
def _pool_hypotheses(space: Workspace, ids: Ints, weights: Floats, words: int, filters: int) -> None:
    edge = space.places[END] - 1
    for column in range(0, filters, PANEL):
        pool, position, hypothesis = fill_panel(0.0), 1, 0
        while ids[position] != STOP:
            top, previous = fill_panel(0.0), edge  # starting from 0 is the ReLU
            current = space.places[known(ids[position], words)] - 1
            while current != edge:
                position += 1
                following = space.places[known(ids[position], words)] - 1
                top = maximum(top, _window(space.taps, previous, current, following, filters, column))
                previous, current = current, following
            pool += top * weights[hypothesis]
            position, hypothesis = position + 1, hypothesis + 1
        store(space.pool, column, pool)


@inline
def score_acts(acts: Acts, space: Workspace, ids: Ints, weights: Floats, context: Ints, words: int) -> None:
    distinct = _tap_distinct_words(acts, space, ids, words)
    _pool_hypotheses(space, ids, weights, words, acts.filters.size)
    for index in range(distinct):
        space.places[space.distinct[index]] = 0
    _project(space.hidden, acts.hidden_bias, space.pool, acts.hidden, space.quantised)
    index = 0
    while context[index] != STOP:
        add_scaled(space.hidden, row(acts.context, context[index]), 1.0, acts.context.stride)
        index += 1
    for j in range(0, acts.context.stride, LANES):
        store(space.hidden, j, maximum(load(space.hidden, j), 0.0))
    _project(space.scores, acts.output_bias, space.hidden, acts.output, space.quantised)


@kernel
def _pool_window(space: Workspace, centre: int, filters: int) -> None:
    for column in range(0, filters, PANEL):
        window = _window(space.taps, centre - 1, centre, centre + 1, filters, column)
        store(space.pool, column, maximum(load_panel(space.pool, column), window))


@inline
def type_values(model: Pointer, space: Workspace, sentence: Ints, length: int, steps: int) -> None:
    """Each value's slot probabilities. `space.vectors` holds END, the sentence, END and the tokens."""
    slots, filters = model.slots, model.slots.filters.size
    multiply_rows(space.taps, slots.filters.bias, space.vectors, length + 2 + steps, slots.filters.taps)
    set_all(space.pool, 0.0, filters)
    for word in range(length):
        _pool_window(space, 1 + word, filters)
    _project(space.sentence_logits, slots.bias, space.pool, slots.from_sentence, space.quantised)
    value = first = 0
    for after in range(steps):
        if space.tokens[after] != END and space.tokens[after] != SEPARATOR:
            continue
        if after > first:
            set_all(space.pool, 0.0, filters)
            for step in range(first, after):
                _pool_window(space, length + 2 + step, filters)
                for word in range(length):
                    if sentence[word] == space.tokens[step]:
                        _pool_window(space, 1 + word, filters)
            out = row(space.slots, value)
            _project(out, space.sentence_logits, space.pool, slots.from_value, space.quantised)
            softmax(out, out, whole_vectors(slots.labels))
            value += 1
        first = after + 1
