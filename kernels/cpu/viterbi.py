"""The best legal sequence of BIO tags."""

from .layout import LANES, Floats, Ints, Rows
from .simd import inline, kernel, lanes_reaching, load, lowest_bit, maximum, store
from .tagger_layout import Paths
from .vectors import add_scaled, argmax, largest, row, set_all, whole_vectors


@inline
def _best_moves(best: Floats, previous: Floats, paths: Paths, width: int) -> None:
    """For each tag, the best score of a path into it, less the best score so far.

    Exact, without trying every pair: a tag further behind than `spread` can't win a move into an
    O or B- tag, and an I- tag has just two ways in.
    """
    top = largest(previous, width)
    set_all(best, -1e30, width)
    for block in range(0, width, LANES):
        contenders = lanes_reaching(load(previous, block), top - paths.spread[0])
        while contenders:
            tag = block + lowest_bit(contenders)
            contenders &= contenders - 1
            moves, lead = row(paths.out_of, tag), previous[tag] - top
            for j in range(0, width, LANES):
                store(best, j, maximum(load(best, j), load(moves, j) + lead))
    for pair in range(paths.inside_count):
        inside, opener = paths.inside[2 * pair], paths.inside[2 * pair + 1]
        staying, opening = paths.inside_moves[2 * pair], paths.inside_moves[2 * pair + 1]
        best[inside] = max(previous[opener] + opening, previous[inside] + staying) - top


@kernel
def best_path(tags: Ints, scores: Rows, words: int, paths: Paths, labels: int, intent: int, scratch: Floats) -> None:
    """`scores` holds the words' logits, and is overwritten."""
    width = whole_vectors(labels)
    for word in range(words):
        if word:
            _best_moves(scratch, row(scores, word - 1), paths, width)
        current, way_in, bias = row(scores, word), scratch if word else paths.first, row(paths.by_intent, intent)
        for j in range(0, width, LANES):
            store(current, j, load(current, j) + load(way_in, j) + load(bias, j))
    way_out = paths.last
    for word in range(words - 1, -1, -1):
        add_scaled(row(scores, word), way_out, 1.0, width)
        tags[word] = argmax(row(scores, word), width)
        way_out = row(paths.into, tags[word])
