"""The fused CUDA kernels, a block for each utterance. Only the `layout` modules are imported without Numba."""
