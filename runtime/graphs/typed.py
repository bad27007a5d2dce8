"""Graphs for TensorRT. Its networks are strongly typed, so each operator's precision is written into the graph."""

from typing import Any, Literal

import numpy as np
from onnx import TensorProto

from ..weights import Floats, quantise
from .builder import Graph, Input, Shape, ints

Precision = Literal["int8", "fp16"]


class TypedGraph(Graph):
    """Matrix products take `precision`, and the rest is float32.

    That includes recurrences: TensorRT has none in INT8, and its parser refuses one in FP16 that is given lengths.
    """

    def __init__(self, precision: Precision) -> None:
        super().__init__()
        self._precision = precision

    def pieces(self, shape: Shape) -> tuple[str, str]:
        """The input, (sentences, words, width), and whether each word is there: (sentences, words, 1).

        A padding word becomes the unknown word, since the mean of no pieces is not a number.
        """
        pieces, zero = self.input(shape, "pieces", TensorProto.INT32), np.array(0, np.int32)
        present = self.op("GreaterOrEqual", self.op("Gather", pieces, ints(0), axis=2), zero)
        return self.op("Where", present, pieces, zero), present

    def project(self, rows: str, matrix: Floats) -> str:
        """`rows @ matrix.T`."""
        if self._precision == "fp16":
            halves = self.op("Cast", rows, to=TensorProto.FLOAT16), matrix.T.astype(np.float16)
            return self.op("Cast", self.op("MatMul", *halves), to=TensorProto.FLOAT)
        # Q/DQ scales are constants. Bringing each row within ±1 gives it a scale of its own, with no calibration.
        peaks = self.op("Max", self.op("ReduceMax", self.op("Abs", rows), axes=[-1]), np.array(1e-12, np.float32))
        inputs = self._round_trip(self.op("Div", rows, peaks), np.array(1 / 127, np.float32))
        return self.op("Mul", self.op("MatMul", inputs, self._round_trip(matrix.T, quantise(matrix)[1])), peaks)

    def recur(self, kind: str, rows: str, present: str, *weights: Floats, **attributes: Any) -> tuple[str, str]:
        """A bidirectional LSTM or GRU over the `present` words of (sentences, words, inputs).

        Returns (sentences, words, both directions), and each direction's last state: (2, sentences, size).
        """
        counts = self.op("ReduceSum", self.op("Cast", present, to=TensorProto.INT32), ints(1, 2), keepdims=0)
        lengths = self.op("Max", counts, np.array(1, np.int32))  # a padding sentence has no words
        by_word = self.op("Transpose", rows, perm=[1, 0, 2])
        states, last = self.ops(2, kind, by_word, *weights, lengths, **attributes)
        return self.op("Reshape", self.op("Transpose", states, perm=[2, 0, 1, 3]), ints(0, 0, -1)), last

    def complete(self, last: str, weight: Floats, bias: Floats) -> str:
        """From the last states that `recur` gave."""
        return self.op("Sigmoid", self.op("Add", self.op("MatMul", self.op("Gather", last, np.array(0)), weight), bias))

    def _round_trip(self, value: Input, scales: Floats) -> str:
        zeros = np.zeros(scales.shape, np.int8)
        return self.op("DequantizeLinear", self.op("QuantizeLinear", value, scales, zeros), scales, zeros)
