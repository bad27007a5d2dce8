"""What the training data says of each slot's values."""

import sys
from collections import Counter, defaultdict
from typing import Any

from runtime.values import SlotValues, Values
from runtime.values.figures import LANGUAGES
from runtime.values.slot import PARSED_TYPES
from runtime.values.spelling import bare_words

from .data import Dataset
from .data.definitions import SlotDefinition
from .slot_types import infer_type


def values_of(dataset: Dataset) -> Values:
    """A value annotated in training counts as listed. Prints each slot's type."""
    annotated: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for example in dataset.train:
        for slot, start, end in example.spans:
            annotated[slot][example.text[start:end]] += 1
    slots, chosen = {}, defaultdict(list)
    for slot, counts in sorted(annotated.items()):
        definition = dataset.slots.get(slot, SlotDefinition())
        value_type = definition.type or infer_type(slot, counts, definition, dataset.language or "en")
        chosen[value_type, "declared" if definition.type else "inferred"].append(slot)
        values = _listed(counts, definition, respell=value_type in ("list", "open"))
        synonyms = {spoken: value for spoken, value in values.items() if value != spoken}
        slots[slot] = SlotValues(value_type, sorted(values), synonyms, definition.entities)
    for (value_type, how), names in sorted(chosen.items()):
        print(f"type {value_type} ({how}): {', '.join(names)}", file=sys.stderr)
    if dataset.language not in (None, *LANGUAGES) and any(slot.type in PARSED_TYPES for slot in slots.values()):
        print(
            f"note: In the language {dataset.language!r}, numbers are read only as figures. "
            f"Number words are read in {', '.join(LANGUAGES)}.",
            file=sys.stderr,
        )
    return Values(slots, dataset.language)


def _listed(annotated: Counter[str], definition: SlotDefinition, respell: bool) -> dict[str, Any]:
    """With `respell`, annotations that differ only in case or marks get one value: the listed, else the commonest."""
    values = dict(definition.values)
    for value in definition.values.values():
        if respell and isinstance(value, str):
            values.setdefault(value, value)
    by_spelling = {"".join(bare_words(spoken)): value for spoken, value in reversed(values.items())}
    for spoken in (*dict(annotated.most_common()), *definition.samples):
        spelling = "".join(bare_words(spoken))
        values.setdefault(spoken, by_spelling.setdefault(spelling, spoken) if respell and spelling else spoken)
    return {str(spoken): str(value) if isinstance(value, str) else value for spoken, value in values.items()}
