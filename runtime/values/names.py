"""Names that a running engine is taught with `set_values`."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import InputError

MAX_NAMES = 500_000
MAX_NAME_LENGTH = 500

Names = Iterable[str] | Mapping[str, Any]


def check_names(names: Names) -> dict[str, Any]:
    """Each name and its value. A name without one is its own."""
    if isinstance(names, str | bytes) or not isinstance(names, Iterable):
        raise InputError(f"Expected a list of names, or a dict from name to value; found {names!r:.80}.")
    checked = {}
    pairs = names.items() if isinstance(names, Mapping) else ((name, None) for name in names)
    for count, (name, value) in enumerate(pairs, 1):
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"Expected each name as a str that is not blank, found {name!r:.80}.")
        if len(name) > MAX_NAME_LENGTH:
            raise InputError(f"The name {name[:40]!r}... has {len(name):,} characters; the limit is {MAX_NAME_LENGTH}.")
        if count > MAX_NAMES:
            raise InputError(f"Found more than {MAX_NAMES:,} names, the limit for one slot. Keep the likely ones.")
        checked[name] = name if value is None else value
    return checked
