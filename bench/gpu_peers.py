"""What the fused GPU kernels are timed against: the tagger in torch, and the whole of it as one TensorRT engine.

The peers return each word's likeliest tag and the intents' confidences. They run no Viterbi search.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
import onnx
from onnx import TensorProto

from runtime.graphs.builder import Graph, ints
from runtime.graphs.tagger import DECODERS
from runtime.tagger.model import TaggerModel
from runtime.weights import Floats

if TYPE_CHECKING:
    from torch import Tensor

_FED = {"intent": ("feedback",), "slot": ("feedback", "intent")}


class TorchTagger:
    """Six launches a decoder step, the fewest that torch's operators allow."""

    def __init__(self, model: TaggerModel, device: str) -> None:
        import torch

        from training.models.stack_propagation import StackPropagation

        def tensor(values: Floats) -> "Tensor":
            return torch.tensor(values, device=device)

        floats, self._size = model.weights.floats, model.sizes.decoder_size
        self._module = StackPropagation.from_model(model).to(device)
        parts = list(self._module.encoder.widths)
        self._to_gates = tensor(np.block([[floats(f"{name}.{part}") for part in parts] for name in DECODERS]))
        self._bias = tensor(np.concatenate([floats(f"{name}.bias") for name in DECODERS]))
        # The fused cell takes one input, so the given gates pass through it by an identity.
        identity = np.eye(4 * self._size, dtype=np.float32)
        self._cells = {
            name: (
                tensor(np.hstack([identity, *(floats(f"{name}.{part}") for part in _FED[name])])),
                tensor(floats(f"{name}.recurrent")),
            )
            for name in DECODERS
        }
        self._outputs = {name: getattr(self._module, name).output for name in DECODERS}

    def gates(self, pieces: "Tensor") -> "Tensor":
        """From (sentences, words, width) to (sentences, words, gates)."""
        encoded = self._module.encode(pieces.transpose(0, 1))
        return (encoded @ self._to_gates.T + self._bias).transpose(0, 1)

    def decode(self, gates: "Tensor") -> tuple["Tensor", "Tensor"]:
        import torch

        zeros = gates.new_zeros(len(gates), self._size)
        states = dict.fromkeys(DECODERS, (zeros, zeros))
        history = {name: [gates.new_zeros(len(gates), self._outputs[name].out_features)] for name in DECODERS}
        for word in gates.unbind(1):
            for name, given in zip(DECODERS, word.chunk(2, 1), strict=True):
                fed = [history[name][-1]] + ([history["intent"][-1]] if name == "slot" else [])
                states[name] = torch.lstm_cell(torch.cat([given, *fed], 1), states[name], *self._cells[name])
                history[name].append(self._outputs[name](states[name][0]).softmax(1))
        return torch.stack(history["intent"][1:]).mean(0), torch.stack(history["slot"][1:], 1).argmax(2)

    def __call__(self, pieces: "Tensor") -> tuple["Tensor", "Tensor"]:
        return self.decode(self.gates(pieces))


def whole_graph(model: TaggerModel, encoder: onnx.ModelProto, sentences: int, words: int) -> onnx.ModelProto:
    """An encoder graph, then both decoders unrolled in FP16. Its outputs: complete, intents, tags."""
    graph, size = Graph(), model.sizes.decoder_size
    op = graph.op

    def halves(*names: str) -> Any:
        return np.hstack([model.weights.floats(name) for name in names]).T.astype(np.float16)

    looped = {name: halves(f"{name}.recurrent", *(f"{name}.{part}" for part in _FED[name])) for name in DECODERS}
    outputs = {name: (halves(f"{name}.output"), halves(f"{name}.output_bias")) for name in DECODERS}
    zeros = np.zeros((sentences, size), np.float16)
    states: dict[str, tuple[Any, Any]] = dict.fromkeys(DECODERS, (zeros, zeros))
    history: dict[str, list[Any]] = {
        name: [np.zeros((sentences, len(outputs[name][1])), np.float16)] for name in DECODERS
    }
    gates = op("Cast", graph.input(("sentences", "words", 8 * size), "gates"), to=TensorProto.FLOAT16)
    givens = iter(graph.split(op("Flatten", gates), [4 * size] * 2 * words, 1))
    for name in DECODERS * words:
        (hidden, cell), fed = states[name], [history[name][-1]] + ([history["intent"][-1]] if name == "slot" else [])
        mixed = op("Gemm", op("Concat", hidden, *fed, axis=1), looped[name], next(givens))
        enter, keep, candidate, show = graph.split(mixed, [size] * 4, 1)
        cell = op("Add", op("Mul", op("Sigmoid", keep), cell), op("Mul", op("Sigmoid", enter), op("Tanh", candidate)))
        states[name] = op("Mul", op("Sigmoid", show), op("Tanh", cell)), cell
        history[name].append(op("Softmax", op("Gemm", states[name][0], *outputs[name]), axis=1))
    intents, slots = (op("Reshape", op("Concat", *history[name][1:], axis=1), ints(0, words, -1)) for name in DECODERS)
    confidences = op("Cast", op("ReduceMean", intents, axes=[1], keepdims=0), to=TensorProto.FLOAT)
    tags = graph.typed(op("Cast", op("ArgMax", slots, axis=2, keepdims=0), to=TensorProto.INT32), TensorProto.INT32)
    decoders = graph.model(intents=(confidences, (sentences, len(model.intents))), tags=(tags, (sentences, words)))
    decoders = onnx.compose.add_prefix(decoders, "decoders/")
    return onnx.compose.merge_models(encoder, decoders, [("gates", "decoders/gates")])
