"""The sizes and tensors of preset `base`, whose encoder is a BERT-style transformer with one token for each word."""

from typing import NamedTuple

from ..weights import Shapes

WINDOW = 254  # words that attend to each other; a longer text is read in several windows
NORM_EPSILON = 1e-12


class TransformerSizes(NamedTuple):
    layers: int
    heads: int
    inner_size: int

    def shapes(self, width: int) -> tuple[Shapes, Shapes]:
        """Of the matrices, and of the other tensors."""
        matrices: dict[str, tuple[int, ...]] = {}
        others: dict[str, tuple[int, ...]] = {"ends": (2, width), "positions": (WINDOW + 2, width)}
        norms = ["norm"]
        for layer in range(self.layers):
            matrices[f"layers.{layer}.attend.weight"] = (3 * width, width)  # queries, keys, values
            matrices[f"layers.{layer}.mix.weight"] = (width, width)
            matrices[f"layers.{layer}.widen.weight"] = (self.inner_size, width)
            matrices[f"layers.{layer}.narrow.weight"] = (width, self.inner_size)
            norms += [f"layers.{layer}.mixed_norm", f"layers.{layer}.norm"]
        others |= {name.replace("weight", "bias"): shape[:1] for name, shape in matrices.items()}
        others |= {f"{norm}.{part}": (width,) for norm in norms for part in ("weight", "bias")}
        return matrices, others
