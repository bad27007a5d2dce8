"""What the engine needs from a family of models."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, Protocol

from .errors import ModelError
from .inputs import Act, Hypotheses
from .model_file import ModelFile
from .results import Resolver, Result
from .values import Values
from .weights import Weights

# A family is the package `runtime.<name>`, with a function `read(ModelFile) -> Model`.
FAMILIES = ("tagger", "pointer")


class Parser(Protocol):
    """Checked input in, results out. `allowed` has a byte for each intent; `resolver` is each heard slot's value."""

    def parse(self, text: str, context: Sequence[Act], allowed: bytes, resolver: Resolver) -> Result: ...

    def parse_nbest(
        self, hypotheses: Hypotheses, context: Sequence[Act], allowed: bytes, resolver: Resolver
    ) -> Result: ...

    def parse_batch(self, texts: Sequence[str], allowed: bytes, resolver: Resolver) -> list[Result]: ...

    def set_names(self, slot: str, names: Mapping[str, Any]) -> None:
        """Find these too, in place of the last call's. Other threads may be parsing."""


class Model(Protocol):
    """A model file whose shapes and index ranges have been checked."""

    file: ModelFile
    kind: str  # of network: the name of its module in each backend, and in `graphs`
    weights: Weights
    values: Values
    intents: tuple[str, ...]
    slots: tuple[str, ...]
    threshold: float

    def parser(self, network: Any, threshold: float) -> Parser:
        """`network` is a backend's implementation of this family."""


def read(file: ModelFile, source: object) -> Model:
    """`source` names the file in errors."""
    if file.family not in FAMILIES:
        raise ModelError(
            f"{source} holds a model of family {file.family!r}; expected one of {FAMILIES}. Upgrade edge-slu."
        )
    try:
        model: Model = import_module(f".{file.family}", __package__).read(file)
    except ModelError as error:
        raise ModelError(f"{source} is not a valid model: {error}. Export it again.") from None
    return model
