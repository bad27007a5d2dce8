"""The frozen word vectors that preset `small` starts from.

`python -m training.word_vectors -o FILE` remakes them from two public encoders. Training reads them
from that file or from any model that holds them, by default the bundled one.
"""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import normalize

from runtime import model_file
from runtime.errors import ModelError
from runtime.memo import LONGEST_WORD
from runtime.text import normalise
from runtime.vocabulary import UNKNOWN, UNKNOWN_PIECE, Vocabulary
from runtime.weights import Floats, Weights

SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WORD_ENCODER = "google-bert/bert-base-uncased"
DIMENSIONS = 256
CREDIT = f"Word vectors derived from {SENTENCE_ENCODER} and {WORD_ENCODER} (both Apache 2.0)."


@dataclass(frozen=True)
class WordVectors:
    vocabulary: Vocabulary
    vectors: Floats

    @classmethod
    def load(cls, path: Path) -> "WordVectors":
        file = model_file.load(path)
        try:
            pieces = file.word_list("vocabulary")
            rows = len(pieces) + len(file.description.get("features", ()))
            weights = Weights(file.tensors, {"embedding": (rows, file.size("embedding_size"))}, {})
        except ModelError as error:
            raise ModelError(f"{path} holds no word vectors: {error}. Give a model of preset `small`.") from None
        return cls(Vocabulary(pieces), weights.floats("embedding")[: len(pieces)])

    def whole_words(self) -> list[str]:
        """Of three letters or more, commonest first."""
        return [piece for piece in self.vocabulary.pieces if len(piece) > 2 and piece.isalpha()] or [UNKNOWN_PIECE]

    def directions(self, words: Iterable[str]) -> Floats:
        """Each word's vector, at length 1."""
        means = np.stack([self.vectors[self.vocabulary.piece_ids(word)].mean(0) for word in words])
        directions: Floats = means / np.linalg.norm(means, axis=1, keepdims=True)
        return directions

    def covering(self, words: Iterable[str], seed: int) -> "WordVectors":
        """With a random vector for each word that the pieces can't spell, so that such words stay distinct."""
        unspelled = {normalise(word) for word in set(words) if UNKNOWN in self.vocabulary.piece_ids(word)}
        added = sorted(word for word in unspelled if 0 < len(word) <= LONGEST_WORD)
        noise = np.random.default_rng(seed).standard_normal((len(added), self.vectors.shape[1]), np.float32)
        return WordVectors(
            Vocabulary([*self.vocabulary.pieces, *added]), np.concatenate([self.vectors, noise * self.vectors.std()])
        )


@torch.no_grad()
def derive() -> model_file.ModelFile:
    """For each piece: what MiniLM makes of it alone, joined to BERT's input embedding, then PCA."""
    from transformers import AutoModel, AutoTokenizer

    tokeniser = AutoTokenizer.from_pretrained(WORD_ENCODER)
    known = tokeniser.get_vocab()
    pieces = [UNKNOWN_PIECE, *(piece for piece in sorted(known, key=known.__getitem__) if not piece.startswith("["))]
    ids = torch.tensor([known[piece] for piece in pieces])
    first, last = (torch.full_like(ids, token) for token in (tokeniser.cls_token_id, tokeniser.sep_token_id))
    encoder = AutoModel.from_pretrained(SENTENCE_ENCODER).eval()
    alone = torch.cat([encoder(batch)[0].mean(1) for batch in torch.stack([first, ids, last], 1).split(512)])
    embedded = AutoModel.from_pretrained(WORD_ENCODER).get_input_embeddings().weight[ids]
    joined = torch.cat([normalize(part - part.mean(0)) for part in (alone, embedded)], 1)
    joined -= joined.mean(0)
    vectors = joined @ torch.linalg.eigh(joined.T @ joined).eigenvectors[:, -DIMENSIONS:].flip(1)
    tensors = {"vocabulary": model_file.pack_word_list(pieces), "embedding": (vectors / vectors.std() / 2).numpy()}
    quantised = Weights(tensors, {"embedding": (len(pieces), DIMENSIONS)}, {}).quantised()
    return model_file.ModelFile("word-vectors", {"embedding_size": DIMENSIONS, "credit": CREDIT}, quantised)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True)
    derive().save(parser.parse_args().output)
