"""The public entry point."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial
from numbers import Real
from time import time
from typing import Any

from . import family, model_file
from .backends import open_network
from .errors import InputError
from .inputs import (
    Act,
    NBest,
    check_batch,
    check_context,
    check_now,
    check_text,
    intent_mask,
    weigh_hypotheses,
)
from .results import Result
from .stream import Stream
from .values import SlotValues
from .values.names import Names, check_names
from .values.resolver import ResolverAt
from .values.slot import SlotResolver

_CHANGING: dict[str, SlotResolver] = {}  # stands in for the resolvers while `set_values` runs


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
        backend, network = open_network(backend, checked)
        if "templates" in checked.file.description:
            from .home_assistant.model import TemplateModel

            checked = TemplateModel(checked, path)
        self._start(checked, backend, network, checked.threshold if threshold is None else float(threshold))

    @classmethod
    def _around(cls, model: family.Model, network: object) -> "SLUEngine":
        """For training and tests: an engine on any network, such as torch's, with rejection off."""
        engine = cls.__new__(cls)
        engine._start(model, type(network).__module__, network, 0.0)
        return engine

    def _start(self, model: family.Model, backend: str, network: object, threshold: float) -> None:
        self._backend, self._threshold, self._intents = backend, threshold, tuple(filter(None, model.intents))
        self._every_intent = bytes([1]) * len(self._intents)
        self._parser = model.parser(network, threshold)
        self._language = model.values.language
        self._known = {name: model.values.slots.get(name, SlotValues()) for name in model.slots}
        self._resolvers = {name: SlotResolver(known, self._language or "en") for name, known in self._known.items()}
        self._changing = threading.Lock()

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

    @property
    def slots(self) -> dict[str, str]:
        """Every slot that the model knows, and its type."""
        return {name: slot.type for name, slot in self._known.items()}

    @property
    def language(self) -> str | None:
        """The training data's language, such as "en", if its files named one."""
        return self._language

    def parse(
        self,
        text: str | NBest,
        *,
        context: Sequence[Act] | None = None,
        intents: Iterable[str] | None = None,
        now: datetime | None = None,
    ) -> Result:
        """Parse a sentence, or an n-best list of (text, log score) pairs.

        `context` holds the system's last (act, slot, value) triples; `intents` narrows the choice for this turn.
        Dates and times are relative to `now`, by default the local time of this call.
        """
        acts = () if context is None else check_context(context)
        allowed = self._every_intent if intents is None else intent_mask(intents, self._intents)
        moment = time() if now is None else check_now(now)
        parse: Callable[..., Result]
        heard: Any
        if isinstance(text, str):
            parse, heard = self._parser.parse, check_text(text)
        elif heard := weigh_hypotheses(text):
            parse = self._parser.parse_nbest
        else:
            return Result("")
        resolvers = self._resolvers
        result = parse(heard, acts, allowed, ResolverAt(resolvers, moment))
        if resolvers is self._resolvers is not _CHANGING:
            return result
        with self._changing:  # `set_values` ran meanwhile, so the names found and those resolved might differ
            return parse(heard, acts, allowed, ResolverAt(self._resolvers, moment))

    def parse_batch(
        self, texts: Iterable[str], *, intents: Iterable[str] | None = None, now: datetime | None = None
    ) -> list[Result]:
        """The same as `parse` of each text."""
        checked = check_batch(texts)
        allowed = self._every_intent if intents is None else intent_mask(intents, self._intents)
        moment = time() if now is None else check_now(now)
        resolvers = self._resolvers
        results = self._parser.parse_batch(checked, allowed, ResolverAt(resolvers, moment))
        if resolvers is self._resolvers is not _CHANGING:
            return results
        with self._changing:
            return self._parser.parse_batch(checked, allowed, ResolverAt(self._resolvers, moment))

    def stream(
        self,
        *,
        context: Sequence[Act] | None = None,
        intents: Iterable[str] | None = None,
        now: datetime | None = None,
    ) -> Stream:
        """Follow one utterance as the recogniser writes it."""
        if isinstance(intents, Iterable) and not isinstance(intents, str):
            intents = tuple(intents)  # read again at every word
        return Stream(partial(self.parse, context=context, intents=intents, now=now))

    def set_values(self, slot: str, values: Names) -> None:
        """Teach the engine to find and resolve these names: a list, or a dict from each name to its value.

        They replace what the last call gave for `slot`; values from training stay. The name of an entity
        stands for all the slots that take it.
        """
        slots = [name for name, known in self._known.items() if slot == name or slot in known.entities]
        if not slots:
            raise InputError(f"The model has no slot {slot!r}. Its slots are: {', '.join(self._known) or 'none'}.")
        given = check_names(values)
        with self._changing:
            resolvers, self._resolvers = dict(self._resolvers), _CHANGING
            try:
                for name in slots:
                    self._parser.set_names(name, given)
                    resolvers[name] = resolvers[name].with_given(given)
            finally:
                self._resolvers = resolvers
