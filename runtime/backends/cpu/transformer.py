"""Preset `base`: ONNX Runtime runs the transformer, and the fused kernel the decoders."""

from ctypes import c_void_p
from functools import partial

import numpy as np

from ...graphs.transformer import build_encoder
from ...kernels.cpu.tagger_layout import Decoders
from ...kernels.cpu.targets import TARGETS
from ...tagger.model import TaggerModel
from ...tagger.network import TaggerNetwork, Tagging
from ...vocabulary import piece_table
from ..onnxruntime.session import open_session
from . import library
from .memory import USUAL_WORDS, Record, pad_parts
from .pool import Pool
from .tagger_decoders import Answers, DecoderPacker


class Network(TaggerNetwork):
    thread_share = 4

    def __init__(self, model: TaggerModel) -> None:
        target = library.chosen_target()
        self._kernel = library.entry_point("decode", target)
        self._decoders = DecoderPacker(model, TARGETS[target].zero).decoders()
        self._record = Record(self._decoders)
        self._session = open_session(build_encoder(model))
        self._spaces = Pool(partial(_Space, self._decoders), USUAL_WORDS)

    def tag(self, sentence: bytes, words: int, allowed: bytes) -> Tagging:
        gates, complete = self._session.run(["gates", "complete"], {"pieces": piece_table(sentence, words)[None]})
        gates = np.ascontiguousarray(pad_parts(gates[0], 8, 1))
        space = self._spaces.take(words)
        intent = self._kernel(self._record.address, space.address, c_void_p(gates.ctypes.data), words, allowed)
        space.answers.confidences[self._decoders.intent.labels] = complete.item()
        tagging = space.answers.read(intent, words)
        self._spaces.give_back(space, words)
        return tagging


class _Space(Record):
    def __init__(self, decoders: Decoders, words: int) -> None:
        self.answers = Answers(decoders, words)
        super().__init__(self.answers.space)
