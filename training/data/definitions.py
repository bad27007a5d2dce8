"""What all the files together say of each slot."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .contents import Contents, Entity
from .examples import Example


@dataclass
class SlotDefinition(Entity):
    entities: list[str] = field(default_factory=list)  # other names that `set_values` may use for the slot


def define_slots(contents: Contents, examples: Sequence[Example]) -> dict[str, SlotDefinition]:
    """A definition for each slot that occurs in `examples`. What fits none of them is noted."""
    heard = defaultdict(set)
    for text, _, spans in examples:
        for slot, start, end in spans:
            heard[slot].add(text[start:end].casefold())
    slots = {slot: _merged(contents, slot) for slot in sorted(heard)}
    used = {name for slot, definition in slots.items() for name in (slot, *definition.entities)}
    if unused := [name for name in contents.entities if name not in used]:
        contents.note(f"Left out {', '.join(unused)}: no training example marks such a slot. Annotate a few.")
    _apply_synonyms(contents, slots, heard)
    return slots


def _merged(contents: Contents, slot: str) -> SlotDefinition:
    definition = SlotDefinition(entities=sorted(contents.entities_of.get(slot, set()) - {slot}))
    own, others = contents.entities.get(slot, Entity()), [contents.entities[name] for name in definition.entities]
    for entity in (*others, own):
        definition.values |= entity.values
        definition.samples += entity.samples
    types = {own.type} if own.type else {entity.type for entity in others}
    if len(types) > 1:
        contents.note(f"Slot {slot!r} takes {' and '.join(definition.entities)}, so its type is inferred.")
    elif types:
        definition.type = types.pop()
    return definition


def _apply_synonyms(contents: Contents, slots: dict[str, SlotDefinition], heard: dict[str, set[str]]) -> None:
    """A Rasa synonym names no slot. It goes to those that hold its value or one of its wordings."""
    unplaced: dict[str, Any] = dict(contents.synonyms)
    for slot, definition in slots.items():
        held = heard[slot] | {str(form).casefold() for pair in definition.values.items() for form in pair}
        for value, wordings in contents.synonyms.items():
            if any(form.casefold() in held for form in (value, *wordings)):
                unplaced.pop(value, None)
                for spoken in wordings:
                    if definition.values.get(spoken, spoken) == spoken:
                        definition.values[spoken] = value
    if unplaced:
        contents.note(f"Left out the synonyms of {', '.join(map(repr, unplaced))}: no slot holds any of their words.")
