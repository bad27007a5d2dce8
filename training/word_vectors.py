"""Frozen word vectors.

`python -m training.word_vectors -o FILE` remakes the English ones from three public encoders. Training reads them
from that file or from any model that holds them, by default the bundled one.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import normalize
from tqdm import tqdm

from runtime import model_file
from runtime.errors import ModelError
from runtime.memo import LONGEST_WORD
from runtime.text import normalise
from runtime.vocabulary import UNKNOWN, UNKNOWN_PIECE, Vocabulary
from runtime.weights import Floats, Weights

from .loop import mixed_precision
from .pretrained import ENGLISH, Pretrained

DIMENSIONS = 256
MPNET = "sentence-transformers/all-mpnet-base-v2"
_ZIPF_OFFSET = 500  # or a few small words would take most of the weight
_WORDS_AT_ONCE = 1000  # bounds the memory of a search


@dataclass(frozen=True)
class WordVectors:
    vocabulary: Vocabulary
    vectors: Floats
    credit: str

    @classmethod
    def load(cls, path: Path) -> "WordVectors":
        file = model_file.load(path)
        try:
            pieces = file.word_list("vocabulary")
            rows = len(pieces) + len(file.description.get("features", ()))
            weights = Weights(file.tensors, {"embedding": (rows, file.size("embedding_size"))}, {})
        except ModelError as error:
            raise ModelError(f"{path} holds no word vectors: {error}. Give a model of preset `small`.") from None
        return cls(
            Vocabulary(pieces), weights.floats("embedding")[: len(pieces)], str(file.description.get("vectors", ""))
        )

    def file(self) -> model_file.ModelFile:
        tensors: model_file.Tensors = {"embedding": self.vectors}
        tensors["vocabulary"] = model_file.pack_word_list(self.vocabulary.pieces)
        quantised = Weights(tensors, {"embedding": self.vectors.shape}, {}).quantised()
        description = {"embedding_size": self.vectors.shape[1], "vectors": self.credit}
        return model_file.ModelFile("word-vectors", description, quantised)

    def whole_words(self) -> list[str]:
        """Commonest first: of three letters or more, unless the script writes a word as one."""
        letters = [piece for piece in self.vocabulary.pieces if piece.isalpha()]
        longer = [piece for piece in letters if len(piece) > 2]
        return (longer if 2 * len(longer) > len(letters) else letters) or [UNKNOWN_PIECE]

    def nearest(self, words: Sequence[str], among: Sequence[str], count: int) -> Iterator[tuple[str, list[str], float]]:
        """Each word, the `count` most like it `among` others, and its cosine with the nearest."""
        theirs = self._directions(among).T
        for start in range(0, len(words), _WORDS_AT_ONCE):
            part = words[start : start + _WORDS_AT_ONCE]
            cosines, indices = (self._directions(part) @ theirs).topk(min(count, len(among)))
            for word, near, cosine in zip(part, indices.tolist(), cosines[:, 0].tolist(), strict=True):
                yield word, [among[index] for index in near], cosine

    def _directions(self, words: Iterable[str]) -> torch.Tensor:
        means = np.stack([self.vectors[self.vocabulary.piece_ids(word)].mean(0) for word in words])
        return normalize(torch.from_numpy(means - self.vectors.mean(0)))

    def covering(self, words: Iterable[str], seed: int) -> "WordVectors":
        """With a random vector for each word that the pieces can't spell, so that such words stay distinct."""
        unspelled = {normalise(word) for word in set(words) if UNKNOWN in self.vocabulary.piece_ids(word)}
        added = sorted(word for word in unspelled if 0 < len(word) <= LONGEST_WORD)
        noise = np.random.default_rng(seed).standard_normal((len(added), self.vectors.shape[1]), np.float32)
        return WordVectors(
            Vocabulary([*self.vocabulary.pieces, *added]),
            np.concatenate([self.vectors, noise * self.vectors.std()]),
            self.credit,
        )


@torch.no_grad()
def derive(
    sentence_encoders: Sequence[Pretrained], word_encoders: Sequence[Pretrained], words: Iterable[str] = ()
) -> WordVectors:
    """For each piece: what the first encoders make of it alone, joined to the others' input embeddings, then PCA.

    `words` are the training data's, if the vectors are for one model alone.
    """
    vocabulary = Vocabulary(list(sentence_encoders[0].pieces))
    parts = [_read_alone(encoder, vocabulary.pieces) for encoder in sentence_encoders]
    parts += [encoder.embeddings(vocabulary.pieces) for encoder in word_encoders]
    joined = torch.cat([normalize(part - part.mean(0)) for part in parts], 1)
    shares = _shares_of_speech(vocabulary, words)
    joined -= shares @ joined
    vectors = joined @ torch.linalg.eigh(joined.T * shares @ joined).eigenvectors[:, -DIMENSIONS:].flip(1)
    names = ", ".join(dict.fromkeys(encoder.name for encoder in (*sentence_encoders, *word_encoders)))
    return WordVectors(vocabulary, (vectors / vectors.std() / 2).numpy(), f"Word vectors derived from {names}.")


def _read_alone(encoder: Pretrained, pieces: Sequence[str]) -> torch.Tensor:
    first, last = encoder.ends
    sentences = torch.tensor([[first, encoder.pieces[piece], last] for piece in pieces])
    with mixed_precision():
        batches = tqdm(sentences.split(512), "word vectors", unit="batch")
        return torch.cat([encoder.model(batch)[0].float().mean(1) for batch in batches])


def _shares_of_speech(vocabulary: Vocabulary, words: Iterable[str]) -> torch.Tensor:
    """Zipf's law, mixed with the data's own counts. Unweighted, PCA would spend its dimensions on rare names."""
    is_word = torch.tensor([piece.isalpha() and len(piece) > 1 for piece in vocabulary.pieces])
    ranks = torch.where(is_word, is_word.cumsum(0), len(vocabulary))
    used = torch.tensor([index for word in words for index in vocabulary.piece_ids(word)], dtype=torch.long)
    sources = torch.stack([1 / (ranks + _ZIPF_OFFSET), used.bincount(minlength=len(vocabulary))])
    return normalize(normalize(sources, 1).sum(0), 1, 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True)
    output = parser.parse_args().output
    minilm, mpnet, bert = map(Pretrained.load, (ENGLISH, MPNET, "bert-base-uncased"))
    derive([minilm, mpnet], [bert, mpnet]).file().save(output)
