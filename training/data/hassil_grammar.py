"""Template files, merged as Home Assistant merges them, to the grammar that a model keeps."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hassil.expression import Sentence

from runtime.documents import place, plain_node
from runtime.errors import DataError
from runtime.home_assistant.grammar import AREA, HOME_LISTS, NAME, Form, Meaning, SlotList
from runtime.home_assistant.wording import Asides, spellings

from . import hassil_lists
from .contents import Contents
from .hassil_expressions import Template, parse
from .hassil_files import Document, field
from .hassil_lists import Context, Definition, as_list

MAX_TEMPLATES = 20_000
_DRAWS_FOR_LEADS = 150
_BLOCK_KEYS = {"sentences", "slots", "requires_context", "excludes_context", "lists", "expansion_rules"}
_BLOCK_KEYS |= {"name_domains", "inferred_domain"}
_NOT_ABOUT_MEANING = {"response", "example", "metadata", "settings", "speech_to_phrase", "required_keywords"}


class Source(NamedTuple):
    """A template and what its block says of it."""

    template: Template
    label: str
    list_ids: Mapping[str, str]  # a list's name in the template -> its name in the grammar
    domains: Sequence[str] | None
    excluded_domains: Sequence[str]
    here: bool
    has_free_text: bool


class Compiled:
    def __init__(self, documents: Sequence[Document], contents: Contents) -> None:
        self._contents = contents
        self.meanings: dict[str, Meaning] = {}
        self.lists: dict[str, SlotList] = {}
        self.sources: list[Source] = []
        self.skip_words: list[str] = []
        self._rules: dict[str, Sentence] = {}
        self._definitions: dict[str, Definition] = {}
        for path, content in documents:
            contents.set_language(field(content, "language", str, path))
            self._rules |= _rules(content, path)
            self.skip_words += [" ".join(spellings(str(words))) for words in field(content, "skip_words", list, path)]
        for name, (path, node) in _merged_lists(documents).items():
            self._definitions[name] = hassil_lists.define(name, node, self._rules, path)
        for path, content in documents:
            for intent, body in field(content, "intents", dict, path).items():
                if not (blocks := field(body or {}, "data", list, path)):
                    contents.note(f"{place(path, intent)}: left out {intent}, which has no `data`.")
                for block in blocks:
                    self._add_block(str(intent), block, path)
        named = {domain for source in self.sources for domain in (*(source.domains or ()), *source.excluded_domains)}
        self.domains = sorted(named)

    def domains_of(self, source: Source) -> list[str] | None:
        """None for any."""
        if source.domains is None and not source.excluded_domains:
            return None
        return [domain for domain in source.domains or ("", *self.domains) if domain not in source.excluded_domains]

    def forms(self) -> Iterator[Form]:
        asides = Asides(self.skip_words)
        for source in self.sources:
            leads = sorted(set(self._leads(source, asides))) if source.has_free_text else []
            words, needs = " ".join(sorted(source.template.words())), source.template.needs()
            for choice in sorted(source.template.slot_choices()):
                references = sorted(f"{source.list_ids[name]}:{slot}" for name, slot in choice)
                yield Form(source.label, references, self.domains_of(source), source.here, words, needs, leads)

    def _leads(self, source: Source, asides: Asides) -> Iterator[str]:
        rng = random.Random(0)
        for pieces in {tuple(self._outline(source, rng)) for _ in range(_DRAWS_FOR_LEADS)}:
            for position, piece in enumerate(pieces):
                if piece is None:
                    yield asides.lead(spellings("".join(text or " " for text in pieces[:position] if text != "")))

    def _outline(self, source: Source, rng: random.Random) -> Iterator[str | None]:
        """A sentence's text, with None for free text and a space for any other slot."""
        for piece in source.template.draw(rng):
            if isinstance(piece, str):
                yield piece
            else:
                yield None if self.lists[source.list_ids[piece.list_name]].kind == "wildcard" else " "

    def _add_block(self, intent: str, block: Any, path: Path) -> None:
        fixed, required, excluded = (
            plain_node(field(block, key, dict, path)) for key in ("slots", "requires_context", "excludes_context")
        )
        where = place(path, block)
        if unknown := set(block) - _BLOCK_KEYS - _NOT_ABOUT_MEANING:
            self._contents.note(f"{where}: left out {', '.join(sorted(unknown))}, which hassil does not know.")
        if not (sentences := field(block, "sentences", list, path)):
            raise DataError(f"{where}: this block of {intent} has no `sentences`. Add some, or remove it.")
        if block.get("inferred_domain"):
            fixed["domain"] = str(block["inferred_domain"])
        if block.get("name_domains"):
            required["domain"] = plain_node(block["name_domains"])
        here = isinstance(required.get(AREA), dict) and bool(required.pop(AREA).get("slot"))
        context, rules = Context(required, excluded), self._rules | _rules(block, path)
        local = {
            name: hassil_lists.define(name, node, rules, path)
            for name, node in field(block, "lists", dict, path).items()
        }
        label = " ".join([intent, *(f"{name}={value!r}" for name, value in sorted(fixed.items()))])
        label = label.replace("#", "♯")  # `#` would join the intents of several commands
        domains = list(map(str, as_list(required["domain"]))) if required.get("domain") else None
        for text in sentences:
            at = place(path, text) if text else where
            template = Template(parse(text, at), rules, at)
            if (list_ids := self._list_ids(template, local, context)) is not None:
                self.meanings[label] = Meaning(intent, fixed)
                excluded_domains = list(map(str, as_list(excluded.get("domain", []))))
                free = any(self.lists[name].kind == "wildcard" for name in list_ids.values())
                self.sources.append(Source(template, label, list_ids, domains, excluded_domains, here, free))
        if len(self.sources) > MAX_TEMPLATES:
            raise DataError(f"{where}: more than {MAX_TEMPLATES:,} templates in all. Train on fewer.")

    def _list_ids(self, template: Template, local: Mapping[str, Definition], context: Context) -> dict[str, str] | None:
        """None for a template that can never match."""
        ids, given_keys = {}, set[str]()
        for name in dict.fromkeys(reference.list_name for reference in template.references):
            definition = local.get(name) or self._definitions.get(name) or hassil_lists.built_in(name)
            if definition is None:
                raise DataError(f"{template.where}: no list {{{name}}} is defined. Add it, or the file with it.")
            if name in HOME_LISTS and definition.slot_list.kind == "names" and name not in local:
                ids[name], self.lists[name] = name, definition.slot_list
                given_keys |= {"domain"} if name == NAME else set()
                continue
            slot_list = hassil_lists.narrowed(definition, context)
            if definition.slot_list.values and not slot_list.values:
                self._contents.note(
                    f"{template.where}: left out, as no value of {{{name}}} has the context it requires."
                )
                return None
            given_keys.update(*definition.contexts.values())
            ids[name] = self._register(name, slot_list)
        if unchecked := (set(context.required) | set(context.excluded) & {"device_class"}) - given_keys:
            self._contents.note(
                f"{template.where}: left out, as its context {', '.join(sorted(unchecked))} can't be checked."
            )
            return None
        return ids

    def _register(self, name: str, slot_list: SlotList) -> str:
        """Blocks may have different lists of one name."""
        list_id, count = f"{name}1" if name in HOME_LISTS else name, 1
        while self.lists.setdefault(list_id, slot_list) != slot_list:
            count += 1
            list_id = f"{name}{count}"
        return list_id


def _rules(table: Any, path: Path) -> dict[str, Sentence]:
    return {name: parse(body, place(path, name)) for name, body in field(table, "expansion_rules", dict, path).items()}


def _merged_lists(documents: Sequence[Document]) -> dict[str, tuple[Path, Any]]:
    """A later file adds values to a list, and replaces anything else of it."""
    lists: dict[str, tuple[Path, Any]] = {}
    for path, content in documents:
        for name, node in field(content, "lists", dict, path).items():
            values = field(node, "values", list, path)
            if values and name in lists:
                node = {"values": [*(lists.pop(name)[1].get("values") or ()), *values]}
            lists[name] = path, node
    return lists
