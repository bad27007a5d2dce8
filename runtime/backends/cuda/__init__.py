"""Backend `cuda`: the fused Numba CUDA kernels, launched through PyCUDA. Only `driver` touches a GPU."""
