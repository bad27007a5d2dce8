"""The ways that logs write acts and hypotheses. `where` names the file and line in errors."""

import json
import re
from typing import Any

from runtime.errors import DataError, InputError
from runtime.inputs import check_context, check_text, weigh_hypotheses
from runtime.text import words

from .turn import Triple, Turn

_CALL = re.compile(r'([^\s(),;|&="]+)\s*(?:\(((?:"[^"]*"|[^()"])*)\)|(?=[,;|&]|\Z))[\s,;|&]*')
_ARGUMENT = re.compile(r'([^=,"]*)(?:=(?:\s*"([^"]*)"\s*|([^=,"]*)))?(?:,|\Z)')
_ACT_FORMS = 'such as "inform(food=thai)", ["inform", "food", "thai"] or {"act": …, "slot": …, "value": …}'


def make_turn(where: str, heard: object, acts: object, context: object, transcript: object) -> Turn:
    """`heard` is a text or an n-best list."""
    try:
        turn = Turn(
            _hypotheses(heard),
            _triples(acts),
            _triples(context or []),
            None if transcript is None else check_text(transcript),
        )
        check_context(turn.context)
        for _, slot, value in turn.acts:
            if value is not None and slot is None:
                raise InputError(f"Found the value {value!r} with no slot; expected act(slot=value).")
            if value is not None and not words(value):
                raise InputError(f"The value {value!r} has no letter or digit; expected words.")
    except InputError as error:
        raise DataError(f"{where}: {error}") from None
    return turn


def _hypotheses(heard: object) -> tuple[tuple[str, float], ...]:
    if not isinstance(heard, list):
        return ((check_text(heard), 0.0),)
    pairs: list[Any] = [
        (item.get("text", item.get("asr-hyp")), item.get("score")) if isinstance(item, dict) else item for item in heard
    ]
    weigh_hypotheses(pairs)  # the engine's own checks
    return tuple(sorted(((text, float(score)) for text, score in pairs), key=lambda pair: -pair[1])) or (("", 0.0),)


def _triples(acts: object) -> tuple[Triple, ...]:
    if isinstance(acts, str | dict):
        acts = [acts]
    if not isinstance(acts, list):
        raise InputError(f"Found {json.dumps(acts)} as the acts; expected a list of acts, {_ACT_FORMS}.")
    return tuple(dict.fromkeys(_cleaned(parts, act) for act in acts for parts in _parts(act)))


def _parts(act: object) -> list[tuple[Any, Any, Any]]:
    match act:
        case str():
            return _written(act.strip())
        case {"act": name, "slots": list(pairs)} if all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
            # DSTC writes request(phone) as the pair ["slot", "phone"].
            found = [(name, value, None) if slot == "slot" else (name, slot, value) for slot, value in pairs]
            return found or [(name, None, None)]
        case {"act": name, **rest} if rest.keys() <= {"slot", "value"}:
            return [(name, rest.get("slot"), rest.get("value"))]
        case [name, slot, value]:
            return [(name, slot, value)]
    raise _unreadable(act)


def _written(text: str) -> list[tuple[Any, Any, Any]]:
    """`inform(food=thai, area=north) request(phone)`"""
    parts: list[tuple[Any, Any, Any]] = []
    for call in _tile(_CALL, text, text):
        arguments = _tile(_ARGUMENT, call[2] or "", text)
        parts += [(call[1], found[1], found[2] or found[3]) for found in arguments] or [(call[1], None, None)]
    return parts


def _tile(pattern: re.Pattern[str], text: str, act: str) -> list[re.Match[str]]:
    """Matches that cover all of `text`."""
    matches, position = [], 0
    while position < len(text):
        if not (found := pattern.match(text, position)):
            raise _unreadable(act)
        matches.append(found)
        position = found.end()
    return matches


def _cleaned(parts: tuple[Any, Any, Any], act: object) -> Triple:
    name, slot, value = parts
    if isinstance(value, int | float):
        value = json.dumps(value)
    if not (isinstance(name, str) and name.strip() and isinstance(slot, str | None) and isinstance(value, str | None)):
        raise _unreadable(act)
    return name.strip(), (slot or "").strip() or None, " ".join((value or "").split()) or None


def _unreadable(act: object) -> InputError:
    return InputError(f"Can't read the act {json.dumps(act, ensure_ascii=False):.80}; expected one {_ACT_FORMS}.")
