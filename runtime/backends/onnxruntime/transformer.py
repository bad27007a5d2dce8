"""Preset `base` on ONNX Runtime, decoders and all."""

from ...graphs.transformer import build
from . import tagger


class Network(tagger.Network):
    build = staticmethod(build)
