"""Backend `onnxruntime`: the same INT8 weights in an ONNX graph. The fallback, and the peer that we time against."""
