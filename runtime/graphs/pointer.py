"""The pointer-generator's whole network as an ONNX graph, with the greedy decoder as a `Loop`.

In: `words` (hypotheses, width), `weights` (hypotheses,) and `context` (features,), as `pointer/arrays.py` makes them.
Out: the fields of a `Reading`.
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto

from ..pointer.model import DIRECTIONS, WIDTH, PointerModel
from ..pointer.network import END, SEPARATOR, UNKNOWN
from ..weights import Floats
from .builder import ONNX_RUNTIME_DOMAIN, Graph, Input, ints

FLOAT, INT32, INT64, BOOL = TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64, TensorProto.BOOL
_TO_THE_END = np.iinfo(np.int64).max


def build(model: PointerModel, int8: bool = False, cell_operator: bool = False) -> onnx.ModelProto:
    """`int8` uses ONNX Runtime's own quantised product; `cell_operator` makes each decoder step one `GRU` operator."""
    return Builder(model, int8, cell_operator).model()


def _onnx_order(gates: Floats) -> Floats:
    """torch has reset, update, candidate; ONNX has update, reset, candidate."""
    reset, update, candidate = np.split(gates, 3)
    return np.concatenate([update, reset, candidate])


def _id(token: int) -> NDArray[np.int64]:
    return np.array(token, np.int64)


def _slice(graph: Graph, value: str, start: int, stop: int, axis: int) -> str:
    return graph.op("Slice", value, ints(start), ints(stop or _TO_THE_END), ints(axis))


class Builder:
    def __init__(self, model: PointerModel, int8: bool, cell_operator: bool) -> None:
        self._model, self._int8, self._cell_operator = model, int8, cell_operator
        self._floats = model.weights.floats
        self._graph = Graph()
        # In the outer graph, which the loop and the branch can both see, so that it is stored once.
        self._embedding = self._graph.op("Identity", self._floats("embedding"))

    def model(self) -> onnx.ModelProto:
        graph, counts = self._graph, self._model.counts
        words = graph.op("Cast", graph.input(("hypotheses", "width"), "words", INT32), to=INT64)
        spoken = graph.op("Not", graph.op("Equal", words, _id(END)))
        weights, context = graph.input(("hypotheses",), "weights"), graph.input(("features",), "context", INT32)
        scores = self._score_acts(words, spoken, weights, context)
        sentence = graph.op("Compress", graph.op("Gather", words, _id(0)), graph.op("Gather", spoken, _id(0)))
        states, last = self._encode(sentence)
        tokens, probabilities = self._decode(sentence, states, last)
        finished = graph.op("MatMul", graph.op("Gather", last, _id(0)), self._floats("complete.weight"))
        return graph.model(
            scores=(scores, (1, counts.outputs)),
            tokens=(graph.typed(tokens, INT64), ("steps",)),
            probabilities=(probabilities, ("steps",)),
            slots=(self._type_any_values(sentence, tokens), ("values", counts.slots)),
            complete=(graph.op("Sigmoid", graph.op("Add", finished, self._floats("complete.bias"))), (1,)),
        )

    def _score_acts(self, words: str, spoken: str, weights: str, context: str) -> str:
        graph = self._graph
        features = self._filter(graph, "acts", self._embed(graph, self._floats("acts.embedding"), words), 1)
        kept = graph.op("Unsqueeze", graph.op("Cast", _slice(graph, spoken, 1, -1, 1), to=FLOAT), ints(2))
        pools = graph.op("ReduceMax", graph.op("Mul", features, kept), axes=[1], keepdims=0)
        pool = graph.op("MatMul", graph.op("Unsqueeze", weights, ints(0)), pools)
        given = graph.op("ReduceSum", graph.op("Gather", self._floats("acts.context"), context), ints(0))
        hidden = graph.op("Add", self._project(graph, pool, "acts.hidden", "acts.hidden_bias"), given)
        return self._project(graph, graph.op("Relu", hidden), "acts.output", "acts.output_bias")

    def _encode(self, sentence: str) -> tuple[str, str]:
        """Each word's states, and each direction's last."""
        graph, size = self._graph, self._model.sizes.encoder_size
        vectors = graph.op("Unsqueeze", self._embed(graph, self._embedding, sentence), ints(1))
        weights = [np.stack(part) for part in zip(*map(self._gru_weights, DIRECTIONS), strict=True)]
        states, last = graph.ops(
            2, "GRU", vectors, *weights, hidden_size=size, direction="bidirectional", linear_before_reset=1
        )
        return graph.op("Reshape", states, ints(-1, 2 * size)), last

    def _decode(self, sentence: str, states: str, last: str) -> list[str]:
        graph, sizes, counts = self._graph, self._model.sizes, self._model.counts
        keys = self._project(graph, states, "attention.key", "attention.bias")
        start = graph.op("Tanh", self._project(graph, graph.op("Reshape", last, ints(1, -1)), "start", "start.bias"))
        extension = graph.op("Add", graph.op("Shape", sentence), ints(counts.words - counts.generated))
        blank = graph.op("ConstantOfShape", extension)

        body = Graph(graph)
        body.input((), element=INT64), body.input((), element=BOOL)
        shapes = [(1, sizes.decoder_size), (1, 2 * sizes.encoder_size)]
        hidden, context, previous = *map(body.input, shapes), body.input((1,), element=INT64)
        fed = self._embed(body, self._embedding, previous)
        hidden = self._cell(body, body.op("Concat", fed, context, axis=1), hidden)
        query = body.op("MatMul", hidden, self._floats("attention.query").T)
        energies = body.op("MatMul", body.op("Tanh", body.op("Add", keys, query)), self._floats("attention.weight"))
        attention = body.op("Softmax", energies, axis=0)
        context = body.op("MatMul", body.op("Unsqueeze", attention, ints(0)), states)
        logits, gate = self._generate(body, body.op("Concat", hidden, context, fed, axis=1))
        generated = body.op("Concat", body.op("Mul", body.op("Softmax", logits, axis=0), gate), blank, axis=0)
        copied = body.op("Mul", attention, body.op("Sub", np.ones(1, np.float32), gate))
        masses = body.op("ScatterElements", generated, sentence, copied, reduction="add")
        token = body.typed(body.op("ArgMax", masses, axis=0), INT64)
        chosen = body.typed(body.op("Squeeze", token), INT64)
        going_on = body.typed(body.op("Not", body.op("Equal", chosen, _id(END))), BOOL)
        carried = {going_on: (), hidden: shapes[0], context: shapes[1], token: (1,)}
        step = body.proto({**carried, chosen: (), body.op("Gather", masses, chosen): ()})
        first: list[Input] = [start, np.zeros(shapes[1], np.float32), ints(END)]
        return graph.ops(5, "Loop", _id(self._model.steps), np.array(True), *first, body=step)[3:]

    def _cell(self, graph: Graph, inputs: str, hidden: str) -> str:
        size = self._model.sizes.decoder_size
        weight, recurrent, biases = self._gru_weights("decoder")
        if self._cell_operator:
            inputs, hidden = (graph.op("Unsqueeze", value, ints(0)) for value in (inputs, hidden))
            given: list[Input] = [inputs, weight[None], recurrent[None], biases[None], "", hidden]
            return graph.op("Squeeze", graph.ops(2, "GRU", *given, hidden_size=size, linear_before_reset=1)[1], ints(0))
        (switches, candidate), (more, recalled) = (
            graph.split(graph.op("Gemm", value, matrix.T, bias), [2 * size, size], 1)
            for value, matrix, bias in zip((inputs, hidden), (weight, recurrent), np.split(biases, 2), strict=True)
        )
        update, reset = graph.ops(2, "Split", graph.op("Sigmoid", graph.op("Add", switches, more)), axis=1)
        candidate = graph.op("Tanh", graph.op("Add", candidate, graph.op("Mul", reset, recalled)))
        return graph.op("Add", candidate, graph.op("Mul", update, graph.op("Sub", hidden, candidate)))

    def _generate(self, graph: Graph, summary: str) -> tuple[str, str]:
        """The generator's logits and the gate, from one product."""
        floats, generated = self._floats, self._model.counts.generated
        unused = np.zeros((generated, self._model.sizes.embedding_size), np.float32)
        matrix = np.block(
            [
                [floats("generator.state"), floats("generator.context"), unused],
                [floats("gate.state"), floats("gate.context"), floats("gate.input")],
            ]
        )
        outputs = graph.op("Gemm", summary, matrix.T, np.append(floats("generator.bias"), floats("gate.bias")))
        logits, gate = graph.split(graph.op("Squeeze", outputs, ints(0)), [generated, 1], 0)
        return logits, graph.op("Sigmoid", gate)

    def _type_any_values(self, sentence: str, tokens: str) -> str:
        """Most turns hold no value, and skip the slot CNN."""
        graph, slots = self._graph, self._model.counts.slots
        some, none = Graph(graph), Graph(graph)
        return graph.op(
            "If",
            graph.op("Greater", graph.op("Size", tokens), _id(1)),
            then_branch=some.proto({self._type_values(some, sentence, tokens): ("values", slots)}),
            else_branch=none.proto({none.op("Identity", np.zeros((0, slots), np.float32)): (0, slots)}),
        )

    def _type_values(self, graph: Graph, sentence: str, tokens: str) -> str:
        joined = graph.op("Concat", ints(END), sentence, ints(END), tokens, axis=0)
        features = self._filter(graph, "slots", self._embed(graph, self._embedding, joined), 0)
        whole = graph.op("ReduceMax", graph.op("Slice", features, ints(0), graph.op("Shape", sentence)), axes=[0])
        members = self._members(graph, tokens)
        same = graph.op("Equal", graph.op("Unsqueeze", tokens, ints(1)), sentence)
        said = graph.op("Sign", graph.op("MatMul", members, graph.op("Cast", same, to=FLOAT)))
        chosen = graph.op("Concat", said, graph.op("Pad", members, ints(0, 1, 0, -1)), axis=1)
        masked = graph.op("Mul", graph.op("Unsqueeze", chosen, ints(2)), features)
        pools = graph.op("ReduceMax", masked, axes=[1], keepdims=0)
        logits = self._project(graph, whole, "slots.sentence", "slots.bias"), self._project(graph, pools, "slots.value")
        # The last row took the words that no mark closed. It is there so that no tensor is ever empty.
        return _slice(graph, graph.op("Softmax", graph.op("Add", *logits), axis=1), 0, -1, 0)

    def _members(self, graph: Graph, tokens: str) -> str:
        """(values + 1, steps): 1 at each value's words."""
        is_mark = graph.op("Or", *(graph.op("Equal", tokens, _id(mark)) for mark in (END, SEPARATOR)))
        is_word = graph.op("Cast", graph.op("Not", is_mark), to=FLOAT)
        closes = graph.op("Relu", graph.op("Sub", graph.op("Pad", is_word, ints(1, -1)), is_word))
        one = np.array(1, np.float32)
        count = graph.op("Add", graph.op("ReduceSum", closes, keepdims=0), one)
        numbers = graph.op("Unsqueeze", graph.op("Range", np.array(0, np.float32), count, one), ints(1))
        owned = graph.op("Equal", numbers, graph.op("CumSum", closes, _id(0)))
        return graph.op("Mul", graph.op("Cast", owned, to=FLOAT), is_word)

    def _embed(self, graph: Graph, table: Input, ids: str) -> str:
        is_known = graph.op("Less", ids, _id(self._model.counts.words))
        return graph.op("Gather", table, graph.op("Where", is_known, ids, _id(UNKNOWN)))

    def _filter(self, graph: Graph, name: str, vectors: str, axis: int) -> str:
        shifted = (_slice(graph, vectors, shift, shift + 1 - WIDTH, axis) for shift in range(WIDTH))
        windows = graph.op("Concat", *shifted, axis=axis + 1)
        return graph.op("Relu", self._project(graph, windows, f"{name}.filters", f"{name}.filter_bias"))

    def _project(self, graph: Graph, rows: str, name: str, bias: str = "") -> str:
        """For products outside the loop. On its one short row, quantising costs ONNX Runtime more than it saves."""
        if self._int8:
            values, scales = self._model.weights.int8(name)
            given: list[Any] = [values.T, scales, np.zeros(len(scales), np.int8), self._floats(bias) if bias else ""]
            return graph.op("DynamicQuantizeMatMul", rows, *given, domain=ONNX_RUNTIME_DOMAIN)
        product = graph.op("MatMul", rows, self._floats(name).T)
        return graph.op("Add", product, self._floats(bias)) if bias else product

    def _gru_weights(self, name: str) -> tuple[Floats, Floats, Floats]:
        """As ONNX's operator takes them: for the input, for the state, and both biases."""
        inputs = [
            self._floats(f"{name}.{part}") for part in (("input", "context") if name == "decoder" else ("input",))
        ]
        biases = [_onnx_order(self._floats(f"{name}.{part}_bias")) for part in ("input", "recurrent")]
        return _onnx_order(np.hstack(inputs)), _onnx_order(self._floats(f"{name}.recurrent")), np.concatenate(biases)
