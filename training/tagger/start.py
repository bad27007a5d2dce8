"""What a tagger starts from: its vocabulary, word vectors and encoder."""

from typing import NamedTuple

import torch
from torch import nn

from runtime.errors import InputError
from runtime.model_file import BUNDLED_MODEL
from runtime.tagger.model import Sizes
from runtime.vocabulary import UNKNOWN_PIECE, Vocabulary

from ..models.self_attentive import SelfAttentiveEncoder
from ..models.transformer import Transformer
from ..options import Options
from ..pretrained import ENGLISH, MULTILINGUAL, Pretrained
from ..word_vectors import WordVectors, derive
from .recipes import PAPER_SIZES, Recipe

_OPTIONS_OF_PRESET = {"paper": {"embedding_size"}, "small": {"vectors", "encoder"}, "base": {"encoder"}}


class Start(NamedTuple):
    vocabulary: Vocabulary
    embedding: nn.Embedding
    encoder: SelfAttentiveEncoder | Transformer
    sizes: dict[str, int]  # as the model file names them
    vectors: WordVectors | None  # if pretrained


def start_for(options: Options, recipe: Recipe, words: list[str], english: bool) -> Start:
    for option in set.union(*_OPTIONS_OF_PRESET.values()) - _OPTIONS_OF_PRESET[options.preset]:
        if getattr(options, option):
            raise InputError(f"Preset {options.preset} has no use for --{option.replace('_', '-')}. Drop it.")
    name = options.encoder or (ENGLISH if english else MULTILINGUAL)
    if options.preset == "base":
        return _transformer(Pretrained.load(name, words), words, options.seed)
    vectors = None
    if options.preset == "paper":
        vocabulary = Vocabulary([UNKNOWN_PIECE, *sorted(set(words))])
        embedding = nn.Embedding(len(vocabulary), options.embedding_size or PAPER_SIZES.embedding_size)
        nn.init.normal_(embedding.weight, std=0.1)
    else:
        if options.vectors or (english and not options.encoder):
            vectors = WordVectors.load(options.vectors or BUNDLED_MODEL)
        else:
            pretrained = Pretrained.load(name, words)
            vectors = derive([pretrained], [pretrained], words)
        vectors = vectors.covering(words, options.seed)
        vocabulary, embedding = vectors.vocabulary, _frozen(vectors)
    sizes: Sizes = PAPER_SIZES._replace(embedding_size=embedding.embedding_dim)
    encoder = SelfAttentiveEncoder(sizes, recipe.key_size, recipe.dropout)
    return Start(vocabulary, embedding, encoder, sizes._asdict(), vectors)


def _transformer(pretrained: Pretrained, words: list[str], seed: int) -> Start:
    if (kind := pretrained.model.config.model_type) != "bert":
        raise InputError(f"{pretrained.name} is a {kind} model; preset base needs BERT's kind, such as {ENGLISH}.")
    table = pretrained.embeddings(pretrained.pieces)
    credit = f"Encoder and word vectors derived from {pretrained.name}."
    vectors = WordVectors(Vocabulary(list(pretrained.pieces)), table.numpy(), credit).covering(words, seed)
    encoder = Transformer.from_bert(pretrained.model, pretrained.ends)
    sizes = {"embedding_size": table.shape[1], "decoder_size": PAPER_SIZES.decoder_size, **encoder.sizes._asdict()}
    return Start(vectors.vocabulary, _frozen(vectors), encoder, sizes, vectors)


def _frozen(vectors: WordVectors) -> nn.Embedding:
    embedding: nn.Embedding = nn.Embedding.from_pretrained(torch.tensor(vectors.vectors))
    return embedding
