"""Backend `tensorrt`: the encoder as a TensorRT engine, then the fused decoder, in one CUDA graph."""
