"""Nearly half of the tagger's multiply-adds depend on the word alone, so they are kept for its next use."""

from .layout import Ints, Rows
from .matrices import multiply_rows
from .simd import at, inline
from .tagger_layout import INDEX_SIZE, KEY_IDS, Encoder, EncoderSpace
from .vectors import embed_word, quantise, row


@inline
def _same(key: Ints, ids: Ints, count: int) -> bool:
    """Only a word's last id is positive, so no word's ids are the start of another's."""
    same = count <= KEY_IDS
    for position in range(min(count, KEY_IDS)):
        same &= key[position] == ids[position]
    return same


@inline
def project_words(encoder: Encoder, space: EncoderSpace, sentence: Ints, words: int) -> None:
    """Fill `space.rows`, working out the words that the store lacks. It has room for at least `words`."""
    store = space.store
    first = store.cursor[0] if store.cursor[0] + words <= store.capacity else 0
    fresh, position = first, 0
    for word in range(words):
        ids, count, hashed = at(sentence, position), 1, 0
        while ids[count - 1] < 0:
            hashed = (hashed * 31 + ids[count - 1]) & (INDEX_SIZE - 1)
            count += 1
        hashed = (hashed * 31 + ids[count - 1]) & (INDEX_SIZE - 1)
        held = store.index[hashed]
        # A row that this call may yet write over is no use.
        if fresh <= held < first + words or not _same(at(store.keys, held * KEY_IDS), ids, count):
            store.index[hashed] = held = fresh
            for part in range(min(count, KEY_IDS)):
                store.keys[held * KEY_IDS + part] = ids[part]
            vector = row(store.vectors, held)
            embed_word(vector, encoder.embedding, encoder.pieces, sentence, position)
            quantise(space.quantised_vectors, held - first, vector, store.vectors.stride)
            fresh += 1
        space.rows[word] = held
        position += count
    store.cursor[0] = fresh
    unfilled = Rows(row(store.projected, first), store.projected.stride)
    multiply_rows(unfilled, encoder.bias, space.quantised_vectors, fresh - first, encoder.input)
