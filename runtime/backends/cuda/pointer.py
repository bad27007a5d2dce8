"""The pointer-generator as three launches and one wait, whatever the batch."""

from collections.abc import Sequence

from ...kernels.cuda.pointer_layout import ActsPlan, DecoderPlan, EncoderPlan, plan_encoder
from ...pointer.model import DIRECTIONS, PointerModel
from ...pointer.network import Heard, PointerNetwork, Reading
from .device import Buffer, Cells, Device, launches, open_gpu
from .packing import Image, end_to_end
from .pointer_acts import Acts, acts_plan, rows_of
from .pointer_decoder import Decoder, decoder_plan, first_hypothesis, pack_decoder

MOST_ROWS = 32768  # in one launch, which bounds the memory


def plans(model: PointerModel) -> tuple[ActsPlan, EncoderPlan, DecoderPlan]:
    sizes = model.sizes
    encoding = plan_encoder(sizes.embedding_size, sizes.encoder_size, sizes.decoder_size, model.counts.words)
    return acts_plan(model), encoding, decoder_plan(model)


def pack_encoder(model: PointerModel, plan: EncoderPlan) -> Cells:
    at, int8, floats = plan.weights, model.weights.int8, model.weights.floats
    image = Image(at.cells)
    image.put_table(at.embedding, int8("embedding"))
    image.put_matrix(at.input, *(int8(f"{name}.input") for name in DIRECTIONS))
    image.put(at.input_bias, *(floats(f"{name}.input_bias") for name in DIRECTIONS))
    image.put_matrix(at.forward, int8("forward.recurrent"))
    image.put_matrix(at.backward, int8("backward.recurrent"))
    image.put(at.recurrent_bias, *(floats(f"{name}.recurrent_bias") for name in DIRECTIONS))
    image.put_matrix(at.key, int8("attention.key"))
    image.put(at.key_bias, floats("attention.bias"))
    image.put_matrix(at.start, int8("start"))
    image.put(at.start_bias, floats("start.bias"))
    image.put(at.complete, floats("complete.weight"), floats("complete.bias"))
    return image.cells


class Network(PointerNetwork):
    def __init__(self, model: PointerModel, device: Device | None = None) -> None:
        self.device = device = device or open_gpu()
        scoring, self._plan, decoding = plans(model)
        self._spare_rows, self._work = decoding.work.spare_rows, Buffer(device)
        with device:
            device.load(scoring, self._plan, decoding)
            self._acts = Acts(device, model)
            self._weights = device.upload(pack_encoder(model, self._plan))
            self.decoder = Decoder(device, decoding, device.upload(pack_decoder(model, decoding)))

    def read(self, turn: Heard) -> Reading:
        return self._run([turn])[0]

    def read_batch(self, turns: Sequence[Heard]) -> list[Reading]:
        runs = launches(turns, lambda turn: rows_of(turn) + self._spare_rows, MOST_ROWS)
        return [reading for run in runs for reading in self._run(run)]

    def _run(self, turns: Sequence[Heard]) -> list[Reading]:
        sentences, decoder = list(map(first_hypothesis, turns)), self.decoder
        spans = end_to_end(list(map(len, sentences)))
        rows = sum(spans[-1])
        with self.device:
            self._work.reserve(rows * self._plan.work.row_cells)
            decoder.reserve(len(turns), rows)
            self._acts.launch(turns)
            decoder.ask(spans, sentences)
            inputs = decoder.spans.pointer, decoder.heard.pointer, self._work.pointer
            self.device.launch(self._plan, len(turns), self._weights, *inputs, *decoder.inputs.values())
            decoder.launch(len(turns))
            self.device.wait()
            return decoder.answers(self._acts.scores(len(turns)))
