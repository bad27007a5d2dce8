"""The pointer-generator's BiGRU, for TensorRT. The fused decoder takes it from there.

In: `pieces` (sentences, words, 1), int32: word ids, padded with -1.
Out: `states` and `keys` (sentences, words, …); `start` (sentences, decoder size); `complete` (sentences,).
"""

import numpy as np
import onnx
from onnx import TensorProto

from ..pointer.model import DIRECTIONS, PointerModel
from .builder import ints
from .pointer import Builder
from .typed import Precision, TypedGraph


def build(model: PointerModel, precision: Precision = "int8") -> onnx.ModelProto:
    return _EncoderBuilder(model, TypedGraph(precision)).model()


class _EncoderBuilder(Builder):
    def __init__(self, model: PointerModel, graph: TypedGraph) -> None:
        super().__init__(model, int8=False, cell_operator=False)
        self._graph: TypedGraph = graph

    def model(self) -> onnx.ModelProto:
        graph, floats, sizes = self._graph, self._floats, self._model.sizes
        pieces, present = graph.pieces(("sentences", "words", 1))
        ids = graph.op("Cast", graph.op("Squeeze", pieces, ints(2)), to=TensorProto.INT64)
        weights = [np.stack(part) for part in zip(*map(self._gru_weights, DIRECTIONS), strict=True)]
        settings = {"hidden_size": sizes.encoder_size, "direction": "bidirectional", "linear_before_reset": 1}
        states, last = graph.recur("GRU", self._embed(graph, floats("embedding"), ids), present, *weights, **settings)
        keys = graph.op("Add", graph.project(states, floats("attention.key")), floats("attention.bias"))
        both = graph.op("Flatten", graph.op("Transpose", last, perm=[1, 0, 2]))
        start = graph.op("Tanh", graph.op("Add", graph.project(both, floats("start")), floats("start.bias")))
        return graph.model(
            states=(states, ("sentences", "words", 2 * sizes.encoder_size)),
            keys=(keys, ("sentences", "words", sizes.decoder_size)),
            start=(start, ("sentences", sizes.decoder_size)),
            complete=(graph.complete(last, floats("complete.weight"), floats("complete.bias")), ("sentences",)),
        )
