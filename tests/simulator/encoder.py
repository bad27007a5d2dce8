"""The graph meant for TensorRT, run by ONNX Runtime into the simulator's memory."""

import numpy as np
import onnx

from runtime.backends.onnxruntime.session import open_session


class OnnxEncoder:
    """A `runtime.backends.tensorrt.buckets.Encoder`. It notes the shapes that it is bound to."""

    def __init__(self, device, graph, profiles):
        self._session, self._profiles = open_session(onnx.load_from_string(graph)), profiles
        self.bound, self.replayed = [], 0

    def bind(self, profile, shape, pointers, memory):
        smallest, _, largest = self._profiles[profile]
        assert all(low <= size <= high for low, size, high in zip(smallest, shape, largest, strict=True))
        self.bound.append(shape)
        name, *outputs = pointers

        def enqueue():
            table = pointers[name].memory.bytes.view(np.int32)[: np.prod(shape)].reshape(shape)
            for output, values in zip(outputs, self._session.run(outputs, {name: table}), strict=True):
                pointers[output].memory.fill(values)

        return enqueue

    def replayer(self, enqueue):
        self.replayed += 1
        return enqueue
