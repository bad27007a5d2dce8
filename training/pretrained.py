"""A pretrained BERT-style encoder, with its vocabulary in our spelling and cut to the data's language."""

import math
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from torch import Tensor

from runtime import text
from runtime.errors import InputError
from runtime.vocabulary import CONTINUATION, UNKNOWN_PIECE, Vocabulary

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SHORT_NAMES = {"bert-base-uncased": "google-bert/bert-base-uncased"}
MOST_PIECES = 30_000  # as English BERT has; it keeps a small model under 10 MB
_KINDS = ("bert", "gelu"), ("mpnet", "gelu")  # the second only for word vectors
_WORD_START = "▁"  # SentencePiece marks the pieces that start a word, where WordPiece marks the others


@dataclass(frozen=True)
class Pretrained:
    name: str
    model: Any  # transformers' BertModel
    pieces: dict[str, int]  # ours to the model's ids, commonest first
    ends: tuple[int, int]  # the ids that open and close a sentence

    @classmethod
    def load(cls, name: str, words: Collection[str] = ()) -> "Pretrained":
        """`name` is a model on the Hugging Face Hub, or a folder. `words` are the training data's."""
        from transformers import AutoModel, AutoTokenizer, logging

        name = SHORT_NAMES.get(name, name)
        logging.set_verbosity_error()
        try:
            tokeniser, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).float().eval()
        except (OSError, ValueError) as error:
            raise InputError(
                f"Can't download or read the pretrained encoder {name}: {str(error).splitlines()[0]} Copy it to this "
                "machine and pass `--encoder FOLDER`, or train without one: `--preset small` for English, else "
                "`--preset paper`."
            ) from error
        if (model.config.model_type, getattr(model.config, "hidden_act", None)) not in _KINDS:
            raise InputError(f"{name} is a {model.config.model_type} model; expected BERT's kind, such as {ENGLISH}.")
        known = {piece: id_ for piece, id_ in tokeniser.get_vocab().items() if id_ not in tokeniser.all_special_ids}
        pieces = {UNKNOWN_PIECE: tokeniser.unk_token_id} | _respelled(known)
        if len(pieces) > MOST_PIECES:
            pieces = _cut_to_language(pieces, words)
        if Path(name).is_dir():
            name = Path(name).resolve().name  # it is kept in the model, which holds no paths
        return cls(name, model, pieces, (tokeniser.cls_token_id, tokeniser.sep_token_id))

    def embeddings(self, pieces: Iterable[str]) -> Tensor:
        table: Tensor = self.model.get_input_embeddings().weight.detach()
        return table[[self.pieces[piece] for piece in pieces]]


def _respelled(known: dict[str, int]) -> dict[str, int]:
    """Where several pieces have one spelling of ours, the commonest stands for them."""
    marks_starts = any(piece.startswith(_WORD_START) for piece in known)
    pieces: dict[str, int] = {}
    for piece in sorted(known, key=known.__getitem__):
        starts = piece.startswith(_WORD_START) if marks_starts else not piece.startswith(CONTINUATION)
        bare = text.normalise(piece.removeprefix(_WORD_START if marks_starts else CONTINUATION))
        if len(bare) == 1 or (bare and text.words(f"a{bare}") in ([f"a{bare}"], ["a", bare])):
            stands_alone = text.words(f"a{bare}") != [f"a{bare}"]  # as a Chinese character does
            pieces.setdefault(bare if starts or stands_alone else CONTINUATION + bare, known[piece])
    return {piece: id_ for piece, id_ in pieces.items() if not piece.isspace()}


def _cut_to_language(pieces: dict[str, int], words: Collection[str]) -> dict[str, int]:
    """The pieces of the data's words, then those of its scripts that are common and look the most like them."""
    whole, distinct = Vocabulary(list(pieces)), set(words)
    needed = {UNKNOWN_PIECE, *(whole.pieces[index] for word in distinct for index in whole.piece_ids(word))}
    scripts = {_script(letter) for letter in set("".join(distinct) + "0.")}
    pairs = Counter(pair for word in distinct for pair in pairwise(f" {word}"))
    letters = Counter(first for first, _ in pairs.elements())

    def promise(rank: int) -> float:
        piece = whole.pieces[rank]
        spelled = piece.removeprefix(CONTINUATION) if piece.startswith(CONTINUATION) else f" {piece}"
        fits = [math.log((pairs[pair] + 0.05) / (letters[pair[0]] + 5)) for pair in pairwise(spelled)]
        return math.inf if piece in needed or len(spelled.strip()) == 1 else 3 * sum(fits) / len(fits) - math.log(rank)

    written_so = [
        rank
        for rank, piece in enumerate(whole.pieces)
        if piece in needed or {*map(_script, piece.removeprefix(CONTINUATION))} <= scripts
    ]
    kept = sorted(sorted(written_so, key=promise, reverse=True)[:MOST_PIECES])
    return {whole.pieces[rank]: pieces[whole.pieces[rank]] for rank in kept}


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0] if letter.isalpha() else ""
