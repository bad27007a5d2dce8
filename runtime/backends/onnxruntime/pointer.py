"""The pointer-generator on ONNX Runtime."""

from ...graphs.pointer import build
from ...pointer.arrays import graph_inputs
from ...pointer.model import PointerModel
from ...pointer.network import Heard, PointerNetwork, Reading
from .session import open_session

OUTPUTS = list(Reading._fields)


class Network(PointerNetwork):
    def __init__(self, model: PointerModel) -> None:
        self._session = open_session(build(model, int8=True))

    def read(self, turn: Heard) -> Reading:
        scores, tokens, probabilities, slots, complete = self._session.run(OUTPUTS, graph_inputs(turn))
        return Reading(scores[0].tolist(), tokens.tolist(), probabilities.tolist(), slots.tolist(), complete.item())
