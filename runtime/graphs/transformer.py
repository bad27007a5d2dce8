"""Preset `base` as ONNX graphs: whole, like `tagger.py`'s, or up to the decoders' gates, like `tagger_encoder.py`'s."""

import math

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto

from ..tagger.model import TaggerModel
from ..tagger.transformer import NORM_EPSILON, WINDOW
from . import tagger
from .builder import ints
from .tagger import DECODERS
from .tagger_encoder import EncoderBuilder
from .typed import Precision, TypedGraph


def build(model: TaggerModel, int8: bool = False, length: int | None = None) -> onnx.ModelProto:
    return (_Int8Builder if int8 else _Builder)(model, length).model()


def build_encoder(model: TaggerModel, precision: Precision | None = None) -> onnx.ModelProto:
    """For TensorRT at that `precision`; without one, in ONNX Runtime's own INT8 operators."""
    return (_TypedBuilder(model, precision) if precision else _Int8Builder(model)).encoder()


class _Builder(tagger.Builder):
    def model(self) -> onnx.ModelProto:
        graph, words = self._graph, self._length or "words"
        pieces = graph.input((words, "width"), "pieces", TensorProto.INT32)
        states, complete = self._encode(graph.op("Unsqueeze", pieces, ints(0)))
        return self._finish({"states": graph.op("Squeeze", states, ints(0))}, complete)

    def encoder(self) -> onnx.ModelProto:
        graph = self._graph
        states, complete = self._encode(graph.input(("sentences", "words", "width"), "pieces", TensorProto.INT32))
        bias = np.concatenate([self._floats(f"{name}.bias") for name in DECODERS])
        gates = graph.op("Concat", *(self._project(states, f"{name}.states") for name in DECODERS), axis=2)
        shape = ("sentences", "words", len(bias))
        return graph.model(gates=(graph.op("Add", gates, bias), shape), complete=(complete, ("sentences",)))

    def _encode(self, pieces: str) -> tuple[str, str]:
        """From (sentences, words, width), padded with -1: the words' states, and each sentence's `complete`."""
        op, size = self._graph.op, ints(self._model.sizes.embedding_size)
        sentences, words, width = self._graph.split(op("Shape", pieces), [1, 1, 1], 0)
        window = op("Min", words, ints(WINDOW))
        covered = op("Mul", op("Div", op("Add", words, op("Sub", window, ints(1))), window), window)
        padding = op("Concat", ints(0, 0, 0, 0), op("Sub", covered, words), ints(0), axis=0)
        padded = op("Pad", pieces, padding, np.array(-1, np.int32))
        read = self._read(op("Reshape", padded, op("Concat", ints(-1), window, width, axis=0)), window)
        whole = op("Reshape", read, op("Concat", sentences, covered, size, axis=0))
        states = op("Slice", whole, ints(0), words, ints(1))
        lengths = op("ReduceSum", op("Cast", self._present(pieces), to=TensorProto.INT32), ints(1), keepdims=0)
        last = op("Sub", op("Max", lengths, np.array(1, np.int32)), np.array(1, np.int32))
        logits = op("MatMul", states, self._floats("complete.weight"))
        logit = op("Squeeze", op("GatherElements", logits, last, axis=1), ints(1))
        return states, op("Sigmoid", op("Add", logit, self._floats("complete.bias")))

    def _read(self, pieces: str, window: str) -> str:
        op, zero, size = self._graph.op, np.array(0, np.int32), self._model.sizes.embedding_size
        present, positions = self._present(pieces), self._floats("positions")
        # A padding word is read as the unknown word, since the mean of no pieces is not a number.
        flat = self._embed(op("Flatten", op("Where", present, pieces, zero), axis=2))
        vectors = op("Reshape", flat, op("Concat", ints(-1), window, ints(size), axis=0))
        placed = op("Add", vectors, op("Slice", positions[1:], ints(0), window, ints(0)))
        shown = op("Cast", present, to=TensorProto.INT32)
        closing = op("Add", op("ReduceSum", shown, ints(1), keepdims=0), np.array(1, np.int32))
        ends = op("Gather", positions, op("Mul", closing, np.array([0, 1], np.int32)))
        tokens = self._normalise(op("Concat", op("Add", ends, self._floats("ends")), placed, axis=1), "norm")
        hidden = op("Where", present, np.array(0, np.float32), np.array(-1e4, np.float32))
        mask = op("Pad", op("Reshape", hidden, ints(0, 1, 1, -1)), ints(0, 0, 0, 2, 0, 0, 0, 0))
        assert self._model.transformer
        for layer in range(self._model.transformer.layers):
            tokens = self._layer(tokens, mask, f"layers.{layer}", self._model.transformer.heads)
        return op("Slice", tokens, ints(2), ints(WINDOW + 2), ints(1))

    def _layer(self, tokens: str, mask: str, name: str, heads: int) -> str:
        op, size = self._graph.op, self._model.sizes.embedding_size
        parts = self._graph.split(self._dense(tokens, f"{name}.attend"), [size] * 3, 2)
        queries, keys, values = (
            op("Transpose", op("Reshape", part, ints(0, 0, heads, size // heads)), perm=order)
            for part, order in zip(parts, ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]), strict=True)
        )
        scores = op("Mul", op("MatMul", queries, keys), _number(1 / math.sqrt(size // heads)))
        heard = op("MatMul", op("Softmax", op("Add", scores, mask), axis=3), values)
        mixed = self._dense(op("Reshape", op("Transpose", heard, perm=[0, 2, 1, 3]), ints(0, 0, size)), f"{name}.mix")
        tokens = self._normalise(op("Add", tokens, mixed), f"{name}.mixed_norm")
        wide = self._dense(tokens, f"{name}.widen")
        gate = op("Add", op("Erf", op("Div", wide, _number(math.sqrt(2)))), _number(1))
        narrow = self._dense(op("Mul", op("Mul", wide, gate), _number(0.5)), f"{name}.narrow")
        return self._normalise(op("Add", tokens, narrow), f"{name}.norm")

    def _present(self, pieces: str) -> str:
        return self._graph.op(
            "GreaterOrEqual", self._graph.op("Gather", pieces, ints(0), axis=2), np.array(0, np.int32)
        )

    def _dense(self, rows: str, name: str) -> str:
        return self._graph.op("Add", self._project(rows, f"{name}.weight"), self._floats(f"{name}.bias"))

    def _normalise(self, rows: str, name: str) -> str:
        weight, bias = self._floats(f"{name}.weight"), self._floats(f"{name}.bias")
        return self._graph.op("LayerNormalization", rows, weight, bias, epsilon=NORM_EPSILON)


class _Int8Builder(_Builder, tagger.Int8Builder):
    pass


class _TypedBuilder(_Builder, EncoderBuilder):
    def __init__(self, model: TaggerModel, precision: Precision) -> None:
        EncoderBuilder.__init__(self, model, TypedGraph(precision))


def _number(value: float) -> NDArray[np.float32]:
    return np.array(value, np.float32)
