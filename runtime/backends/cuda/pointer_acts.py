"""The host's side of the act CNN."""

from array import array
from collections.abc import Sequence

from ...kernels.cuda.pointer_layout import TURN_CELLS, ActsPlan, plan_acts
from ...pointer.model import PointerModel
from ...pointer.network import END, Heard
from .device import Buffer, Cells, Device
from .packing import Image


def acts_plan(model: PointerModel) -> ActsPlan:
    counts = model.counts
    return plan_acts(*model.sizes[:3], counts.words, counts.features, counts.outputs, END)


def _pack(model: PointerModel, plan: ActsPlan) -> Cells:
    at, int8, floats = plan.weights, model.weights.int8, model.weights.floats
    image = Image(at.cells)
    image.put_table(at.embedding, int8("acts.embedding"))
    image.put_matrix(at.filters, int8("acts.filters"))
    image.put(at.filter_bias, floats("acts.filter_bias"))
    image.put_matrix(at.hidden, int8("acts.hidden"))
    image.put(at.hidden_bias, floats("acts.hidden_bias"))
    image.put(at.context, floats("acts.context"))
    image.put_matrix(at.output, int8("acts.output"))
    image.put(at.output_bias, floats("acts.output_bias"))
    return image.cells


def rows_of(turn: Heard) -> int:
    """Its words and ENDs."""
    return len(turn.words) // 4 - 1


class Acts:
    def __init__(self, device: Device, model: PointerModel) -> None:
        self._device, self._plan = device, acts_plan(model)
        self._weights = device.upload(_pack(model, self._plan))
        self._request, self._work, self._scores = (
            Buffer(device, mapped=True),
            Buffer(device),
            Buffer(device, mapped=True),
        )

    def launch(self, turns: Sequence[Heard]) -> None:
        plan, header, rows, offset = self._plan, array("i"), 0, len(turns) * TURN_CELLS
        for turn in turns:
            header.extend((rows, rows_of(turn)))
            rows += rows_of(turn)
            for part in turn:
                header.append(offset)
                offset += len(part) // 4
        self._request.write(b"".join([header.tobytes(), *(part for turn in turns for part in turn)]))
        self._work.reserve(len(turns) * plan.work.fixed_cells + rows * plan.work.row_cells)
        self._scores.reserve(len(turns) * plan.weights.output.rows)
        buffers = self._request, self._work, self._scores
        self._device.launch(plan, len(turns), self._weights, *[buffer.pointer for buffer in buffers])

    def scores(self, turns: int) -> list[Sequence[float]]:
        """After the wait."""
        outputs = self._plan.weights.output.rows
        scores = self._scores.read(turns * outputs)[1]
        return [scores[start : start + outputs] for start in range(0, len(scores), outputs)]
