"""The public entry point."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from numbers import Real

from . import family, model_file
from .backends import open_network
from .errors import InputError
from .inputs import Act, NBest, check_context, check_text, intent_mask, weigh_hypotheses
from .results import Resolver, Result
from .stream import Stream


class SLUEngine:
    """Turns what a speech recogniser heard into commands. One engine may be called from many threads.

    `model` is a `.slu` file, by default the bundled English assistant. Commands less confident than
    `threshold` are not understood: None takes the model's own, and 0 turns rejection off.
    """

    def __init__(
        self, model: str | os.PathLike[str] | None = None, backend: str = "auto", threshold: float | None = None
    ) -> None:
        if not isinstance(model, str | os.PathLike | None):
            raise InputError(f"Expected the model as the path of a .slu file, found {type(model).__name__}.")
        if threshold is not None and not (isinstance(threshold, float | Real) and 0 <= threshold <= 1):
            raise InputError(f"The threshold is {threshold!r}; expected a number from 0 to 1, or None for the model's.")
        path = model_file.BUNDLED_MODEL if model is None else model
        checked = family.read(model_file.load(path), path)
        self._start(
            checked, *open_network(backend, checked), checked.threshold if threshold is None else float(threshold)
        )

    @classmethod
    def _around(cls, model: family.Model, network: object) -> "SLUEngine":
        """For training and tests: an engine on any network, such as torch's, with rejection off."""
        engine = cls.__new__(cls)
        engine._start(model, type(network).__module__, network, 0.0)
        return engine

    def _start(self, model: family.Model, backend: str, network: object, threshold: float) -> None:
        self._backend, self._threshold, self._intents = backend, threshold, model.intents
        self._every_intent = bytes([1]) * len(model.intents)
        self._parser = model.parser(network, threshold)

    @property
    def backend(self) -> str:
        """The name of the backend in use."""
        return self._backend

    @property
    def threshold(self) -> float:
        return self._threshold

    @property
    def intents(self) -> tuple[str, ...]:
        """Every intent that the model knows."""
        return self._intents

    def parse(
        self, text: str | NBest, *, context: Sequence[Act] | None = None, intents: Iterable[str] | None = None
    ) -> Result:
        """Parse a sentence, or an n-best list of (text, log score) pairs.

        `context` holds the system's last (act, slot, value) triples; `intents` narrows the choice for this turn.
        """
        acts = () if context is None else check_context(context)
        allowed = self._every_intent if intents is None else intent_mask(intents, self._intents)
        if isinstance(text, str):
            return self._parser.parse(check_text(text), acts, allowed, Resolver())
        hypotheses = weigh_hypotheses(text)
        return self._parser.parse_nbest(hypotheses, acts, allowed, Resolver()) if hypotheses else Result("")

    def parse_batch(self, texts: Iterable[str]) -> list[Result]:
        """The same as `parse` of each text."""
        if isinstance(texts, str) or not isinstance(texts, Iterable):
            raise InputError(f"Expected a list of texts, found {type(texts).__name__}. Use parse() for one text.")
        return self._parser.parse_batch([check_text(text) for text in texts], self._every_intent, Resolver())

    def stream(self, *, context: Sequence[Act] | None = None, intents: Iterable[str] | None = None) -> Stream:
        """Follow one utterance as the recogniser writes it."""
        if isinstance(intents, Iterable) and not isinstance(intents, str):
            intents = tuple(intents)  # read again at every word
        return Stream(partial(self.parse, context=context, intents=intents))
