"""ONNX Runtime's settings for one short utterance at a time."""

import onnx
import onnxruntime


def open_session(graph: onnx.ModelProto) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the operators are too small to share
    options.log_severity_level = 3
    # Without VNNI, x86 would saturate on 8-bit weights; this picks exact kernels there.
    options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(graph.SerializeToString(), options, providers=["CPUExecutionProvider"])
