"""The tagger up to its decoders' input gates, for TensorRT. The fused decoder takes it from there.

In: `pieces` (sentences, words, features and pieces of a word), int32. Words and sentences are padded with -1 too.
Out: `gates` (sentences, words, 8 x decoder size): the intent decoder's, then the slot decoder's, in torch's order
and with their biases; `complete` (sentences,). What they hold for padding is ignored.
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from ..tagger.model import TaggerModel
from .builder import ints
from .tagger import DECODERS, DIRECTIONS, Builder
from .typed import Precision, TypedGraph


def build(model: TaggerModel, precision: Precision = "int8") -> onnx.ModelProto:
    return EncoderBuilder(model, TypedGraph(precision)).model()


class EncoderBuilder(Builder):
    def __init__(self, model: TaggerModel, graph: TypedGraph) -> None:
        super().__init__(model)
        self._graph: TypedGraph = graph

    def model(self) -> onnx.ModelProto:
        graph = self._graph
        states, context, complete = self._states_and_context()
        parts = [
            graph.project(rows, np.concatenate([self._floats(f"{name}.{part}") for name in DECODERS]))
            for rows, part in ((states, "states"), (context, "context"))
        ]
        bias = np.concatenate([self._floats(f"{name}.bias") for name in DECODERS])
        gates = graph.op("Add", graph.op("Add", *parts), bias)
        return graph.model(gates=(gates, ("sentences", "words", len(bias))), complete=(complete, ("sentences",)))

    def _states_and_context(self) -> tuple[str, str, str]:
        """The BiLSTM's states, the attention's output, and `complete`."""
        graph = self._graph
        pieces, present = graph.pieces(("sentences", "words", "width"))
        flat = self._embed(graph.op("Flatten", pieces, axis=2))
        leading = graph.op("Gather", graph.op("Shape", pieces), ints(0, 1))
        vectors = graph.op("Reshape", flat, graph.op("Concat", leading, ints(self._model.sizes.embedding_size), axis=0))
        weights = [np.stack([self._gates(f"{name}.{part}") for name in DIRECTIONS]) for part in ("input", "recurrent")]
        states, last = graph.recur("LSTM", vectors, present, *weights, self._lstm_bias(), **self._lstm_attributes())
        complete = graph.complete(last, self._floats("complete.weight"), self._floats("complete.bias"))
        return states, self._attend_to(vectors, present), complete

    def _attend_to(self, vectors: str, present: str) -> str:
        graph = self._graph
        keys, visible = (graph.op("Transpose", value, perm=[0, 2, 1]) for value in (vectors, present))
        scores = graph.op("MatMul", self._project(vectors, "attention.query"), keys)
        weights = graph.op("Softmax", graph.op("Where", visible, scores, np.array(-1e30, np.float32)), axis=2)
        return graph.op("MatMul", weights, self._project(vectors, "attention.value"))

    def _table(self) -> tuple[NDArray[Any], NDArray[np.float32]]:
        values, scales = self._model.weights.int8("embedding")
        return values.astype(np.float16), scales  # exact; TensorRT takes INT8 constants only into DequantizeLinear

    def _project(self, rows: str, name: str, gates: bool = False) -> str:
        return self._graph.project(rows, self._gates(name) if gates else self._floats(name))
