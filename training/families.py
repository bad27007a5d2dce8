"""A family's training code is the package `training.<family>`, loaded only when its data is met.

| Module | Holds |
|---|---|
| `learner` | `Learner(dataset, options)`, as `loop.Learner` describes |
| `reference` | `Network(model)`: the torch network behind the backends' interface |
| `scoring` | `score(parse, examples)`, and `example_from_json(row)`; no torch |
"""

from importlib import import_module
from types import ModuleType


def part(family: str, module: str) -> ModuleType:
    return import_module(f"training.{family}.{module}")
