"""A thin layer over `onnx.helper`, in which a value is its name."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

OPSET, IR_VERSION = 17, 8
ONNX_RUNTIME_DOMAIN = "com.microsoft"

Input = str | NDArray[Any]  # an array becomes a constant
Shape = Sequence[int | str]


class Graph:
    def __init__(self, parent: "Graph | None" = None) -> None:
        self._numbers: Iterator[int] = parent._numbers if parent else count()
        self._domains: dict[str, int] = parent._domains if parent else {"": OPSET}
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._elements: dict[str, int] = {}
        # By identity, so that an unrolled loop stores each array once.
        self._constants: dict[int, tuple[str, NDArray[Any]]] = {}

    def input(self, shape: Shape, name: str = "", element: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name or self._name("input"), element, shape))
        return self._inputs[-1].name

    def op(self, kind: str, *inputs: Input, **attributes: Any) -> str:
        return self.ops(1, kind, *inputs, **attributes)[0]

    def ops(self, outputs: int, kind: str, *inputs: Input, domain: str = "", **attributes: Any) -> list[str]:
        """An operator with several outputs."""
        names = [self._name(kind) for _ in range(outputs)]
        self._domains.setdefault(domain, 1)
        self._nodes.append(
            helper.make_node(kind, list(map(self._value, inputs)), names, names[0], domain=domain, **attributes)
        )
        return names

    def split(self, value: str, sizes: Sequence[int], axis: int) -> list[str]:
        return self.ops(len(sizes), "Split", value, ints(*sizes), axis=axis)

    def scan(
        self,
        step: Callable[["Graph", list[str], list[str]], list[str]],
        sizes: Sequence[int],
        rows: Mapping[str, int],
        kept: Sequence[int],
        length: int | None = None,
    ) -> list[str]:
        """Run `step(graph, state, row)` down the `rows` ({value: width}), from a state of zeros of these `sizes`.

        Returns the `kept` parts of the state, a row for each step. With a `length`, the loop is unrolled.
        """
        zeros: list[Any] = [np.zeros((1, size), np.float32) for size in sizes]
        if length:
            states = [zeros]
            for row in zip(*(self.split(value, [1] * length, 0) for value in rows), strict=True):
                states.append(step(self, states[-1], list(row)))
            return [self.op("Concat", *(state[part] for state in states[1:]), axis=0) for part in kept]
        body = Graph(self)
        state = step(
            body, [body.input((1, size)) for size in sizes], [body.input((1, width)) for width in rows.values()]
        )
        outputs = {value: (1, size) for value, size in zip(state, sizes, strict=True)}
        outputs |= {body.op("Identity", state[part]): (1, sizes[part]) for part in kept}
        stacked = [self.op("Unsqueeze", value, ints(1)) for value in rows]
        results = self.ops(len(outputs), "Scan", *zeros, *stacked, body=body.proto(outputs), num_scan_inputs=len(rows))
        return [self.op("Squeeze", value, ints(1)) for value in results[len(sizes) :]]

    def typed(self, value: str, element: int) -> str:
        """Mark an output that is not of floats."""
        self._elements[value] = element
        return value

    def proto(self, outputs: Mapping[str, Shape]) -> onnx.GraphProto:
        described = [
            helper.make_tensor_value_info(name, self._elements.get(name, TensorProto.FLOAT), shape)
            for name, shape in outputs.items()
        ]
        constants = [numpy_helper.from_array(array, name) for name, array in self._constants.values()]
        return helper.make_graph(self._nodes, self._name("graph"), self._inputs, described, constants)

    def model(self, **outputs: tuple[str, Shape]) -> onnx.ModelProto:
        """Each keyword names an output, and gives its value and shape."""
        self._nodes += [helper.make_node("Identity", [value], [name], name) for name, (value, _) in outputs.items()]
        self._elements |= {name: self._elements.get(value, TensorProto.FLOAT) for name, (value, _) in outputs.items()}
        graph = self.proto({name: shape for name, (_, shape) in outputs.items()})
        opsets = [helper.make_opsetid(*domain) for domain in self._domains.items()]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION, producer_name="edge-slu")

    def _name(self, kind: str) -> str:
        return f"{kind}_{next(self._numbers)}"

    def _value(self, value: Input) -> str:
        return (
            value
            if isinstance(value, str)
            else self._constants.setdefault(id(value), (self._name("constant"), value))[0]
        )


def ints(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)
