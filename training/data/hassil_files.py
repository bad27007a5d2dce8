"""Finds Home Assistant's sentence templates: a checkout of its intents project, or files in hassil's own format."""

from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from runtime.documents import Table, place, read_yaml
from runtime.errors import DataError

from .contents import Contents
from .files import children

_SECTIONS = {"lists", "expansion_rules", "skip_words"}
Node = TypeVar("Node")


class Document(NamedTuple):
    """A file's content, in hassil's format."""

    path: Path
    content: dict[str, Any]


class Checkout:
    """The project's root, which stands for English, or one language's folder in it."""

    @staticmethod
    def recognises(path: Path) -> bool:
        return path.is_dir() and _root(path) is not None

    @staticmethod
    def read(path: Path) -> Contents:
        return Contents(hassil=checkout_documents(path))


def recognises(loaded: list[Any]) -> bool:
    """A Rasa domain has `intents` too, as a list."""
    if len(loaded) != 1 or not isinstance(loaded[0], dict):
        return False
    return isinstance(loaded[0].get("intents"), dict) or not _SECTIONS.isdisjoint(loaded[0])


def read(loaded: list[Any], path: Path) -> Contents:
    return Contents(hassil=[Document(path, loaded[0])])


def checkout_documents(path: Path) -> list[Document]:
    root = _root(path) or path
    language = "en" if root == path else path.resolve().name
    sentences, index = root / "sentences" / language, root / "intents.yaml"
    folders = (root / "lists", root / "lists" / language, root / "rules" / language, sentences)
    documents = [Document(file, _table(file)) for folder in folders for file in _yaml_files(folder)]
    intents = _table(index)
    for folder in filter(Path.is_dir, children(sentences).values()):
        combinations = field(field(intents, folder.name, dict, index), "slot_combinations", dict, index)
        for file in _yaml_files(folder):
            if file.stem not in combinations:
                raise DataError(f"{file}: {index} lists no slot combination {file.stem!r} for {folder.name}. Add it.")
            combination, content = field(combinations, file.stem, dict, index), _table(file)
            blocks = [_in_hassils_format(block, combination, file) for block in field(content, "data", list, file)]
            documents.append(Document(file, {"language": language, "intents": {folder.name: {"data": blocks}}}))
    return documents


def field(table: Any, key: str, kind: type[Node], path: Path) -> Node:
    """`table[key]`, which must be a `kind`; an empty one if it is absent."""
    expected: dict[type, str] = {dict: "a mapping", list: "a list", str: "text"}
    if not isinstance(table, dict):
        raise DataError(f"{place(path, table)}: expected a mapping that holds `{key}`, found {table!r:.60}.")
    if (value := table.get(key)) is None:
        return kind()
    if not isinstance(value, kind):
        where = place(path, next(name for name in table if name == key))
        raise DataError(f"{where}: expected {expected[kind]} under `{key}`, found {value!r:.60}.")
    return value


def _in_hassils_format(block: Any, combination: dict[str, Any], file: Path) -> Table:
    """The project's index holds the groups of domains, and says which blocks take the speaker's area."""
    context = dict(field(block, "requires_context", dict, file))
    if isinstance(domains := block.get("name_domains"), str):
        groups = field(combination, "name_domain_groups", dict, file)
        if domains not in groups:
            raise DataError(f"{place(file, domains)}: intents.yaml has no group of domains {domains!r} for this file.")
        domains = groups[domains]
    if str(combination.get("context_area")).lower() in ("true", "yes"):
        context["area"] = {"slot": True}
    converted = Table({**block, "name_domains": domains, "requires_context": context})
    converted.line = block.line
    return converted


def _root(path: Path) -> Path | None:
    above = path.resolve().parent
    candidates = [path, above.parent] if above.name == "sentences" else [path]
    return next(
        (root for root in candidates if (root / "intents.yaml").is_file() and (root / "sentences").is_dir()), None
    )


def _yaml_files(folder: Path) -> list[Path]:
    entries = children(folder).items() if folder.is_dir() else ()
    return [entry for name, entry in entries if name.endswith((".yaml", ".yml"))]


def _table(file: Path) -> dict[str, Any]:
    match read_yaml(file):
        case []:
            return {}
        case [dict(content)]:
            return content
    raise DataError(f"{file}: expected one YAML mapping.")
