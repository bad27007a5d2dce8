"""A tagger with its templates, as the engine sees it: Home Assistant's own intents and slots."""

from typing import Any

from ..errors import ModelError
from ..family import Model
from ..values import SlotValues, Values
from .grammar import Grammar, list_of, slot_of
from .parser import TemplateParser, intents_of, lists_of

_TYPE_OF_KIND = {"range": "number", "wildcard": "text"}


class TemplateModel:
    def __init__(self, tagger: Model, source: object) -> None:
        self._tagger, self._labels = tagger, tuple(filter(None, tagger.intents))
        try:
            self._grammar = grammar = Grammar.read(tagger.file.description["templates"])
            if set(self._labels) != set(grammar.meanings):
                raise ModelError("its templates and its network have different intents")
        except ModelError as error:
            raise ModelError(f"{source} is not a valid model: {error}. Train it again.") from None
        self.file, self.weights, self.threshold = tagger.file, tagger.weights, tagger.threshold
        self.kind = tagger.kind
        self.intents, self.slots = intents_of(grammar), tuple(lists_of(grammar))
        kinds: dict[str, set[str]] = {slot: set() for slot in self.slots}
        for reference in {reference for form in grammar.forms for reference in form.references}:
            kinds.get(slot_of(reference), set()).add(_TYPE_OF_KIND.get(grammar.lists[list_of(reference)].kind, "list"))
        types = {slot: SlotValues(found.pop() if len(found) == 1 else "list") for slot, found in kinds.items()}
        self.values = Values(types, tagger.values.language)

    def parser(self, network: Any, threshold: float) -> TemplateParser:
        tagger = self._tagger.parser(network, 0.0)
        return TemplateParser(self._grammar, tagger, self._labels, self.values.language or "en", threshold)
