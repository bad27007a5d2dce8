"""ONNX graphs, made from a model file without torch. Each family's module has `build(model)`: the plain float graph."""
