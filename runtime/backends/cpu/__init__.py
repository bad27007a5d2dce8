"""Backend `cpu`: the fused INT8 kernels, compiled ahead of time."""
