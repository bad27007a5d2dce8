"""An ONNX graph to a serialised TensorRT engine."""

from collections.abc import Sequence
from typing import NamedTuple

from ...errors import BackendError
from ..cuda.ptx import Capability
from .library import logger, tensorrt

Shape = tuple[int, ...]


class Profile(NamedTuple):
    """The shapes that the graph's one input may have."""

    smallest: Shape
    usual: Shape
    largest: Shape


def build_engine(graph: bytes, profiles: Sequence[Profile], target: Capability | None = None) -> bytes:
    """For the current GPU. TensorRT-RTX can also build for a `target`, with no GPU."""
    trt = tensorrt()
    builder = trt.Builder(logger())
    network = builder.create_network(1 << int(trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
    parser = trt.OnnxParser(network, logger())
    if not parser.parse(graph):
        errors = "; ".join(str(parser.get_error(index)) for index in range(parser.num_errors))
        raise BackendError(f"TensorRT {trt.__version__} can't read the encoder: {errors}. Use backend 'cuda'.")
    config = builder.create_builder_config()
    for shapes in profiles:
        profile = builder.create_optimization_profile()
        profile.set_shape(network.get_input(0).name, *shapes)
        config.add_optimization_profile(profile)
    if hasattr(trt.BuilderFlag, "REQUIRE_USER_ALLOCATION"):  # TensorRT-RTX allows stream capture only with it
        config.set_flag(trt.BuilderFlag.REQUIRE_USER_ALLOCATION)
    if target:
        config.num_compute_capabilities = 1
        config.set_compute_capability(getattr(trt.ComputeCapability, "SM{}{}".format(*target)), 0)
    engine = builder.build_serialized_network(network, config)
    if engine is None:
        raise BackendError(
            f"TensorRT {trt.__version__} could not build the encoder, and printed why. Use backend 'cuda'."
        )
    return bytes(engine)
