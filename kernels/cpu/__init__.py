"""The fused CPU kernels. Only `layout` and `targets` are imported on a device; the rest needs Numba."""
