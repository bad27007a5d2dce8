"""Preset `base`: TensorRT runs the transformer, and the fused kernel the decoders."""

from ...graphs.transformer import build_encoder
from . import tagger


class Network(tagger.Network):
    build = staticmethod(build_encoder)
