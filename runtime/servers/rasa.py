"""Results and errors in the shapes of Rasa's HTTP API."""

from collections import defaultdict
from http import HTTPStatus
from operator import itemgetter
from typing import Any

from ..results import Result

API_VERSION = "3.6.0"  # the release whose API this follows; clients compare it with their own
OLDEST_COMPATIBLE_VERSION = "3.0.0"
FALLBACK = "nlu_fallback"
RANKING_LENGTH = 10


def parse_data(result: Result, threshold: float) -> dict[str, Any]:
    """Several commands become one intent `a+b`, as Rasa has no other way to say so."""
    ranking: defaultdict[str, float] = defaultdict(float)
    for label, confidence in result.ranking:
        ranking[_intent(label)] += confidence
    name = "+".join(_intent(command.intent) for command in result.commands) or FALLBACK
    intent = {"name": name, "confidence": min((command.confidence for command in result.commands), default=threshold)}
    others = [{"name": other, "confidence": share} for other, share in ranking.items() if other != name]
    others.sort(key=itemgetter("confidence"), reverse=True)
    return {
        "text": result.text,
        "intent": intent,
        "intent_ranking": [intent, *others][:RANKING_LENGTH],
        "entities": [_entity(slot.to_dict()) for command in result.commands for slot in command.slots],
        "response_selector": _response_selector(result),
    }


def failure(status: int, message: str) -> dict[str, Any]:
    reason = HTTPStatus(status).phrase.replace(" ", "")
    return {"version": API_VERSION, "status": "failure", "reason": reason, "message": message, "code": status}


def _intent(label: str) -> str:
    """`faq/ask_name` is the retrieval intent `faq`."""
    return label.partition("/")[0]


def _response_selector(result: Result) -> dict[str, Any]:
    chosen = {
        _intent(command.intent): {"response": {"intent_response_key": command.intent, "confidence": command.confidence}}
        for command in result.commands
        if "/" in command.intent
    }
    return {"all_retrieval_intents": list(chosen), **chosen}


def _entity(slot: dict[str, Any]) -> dict[str, Any]:
    entity, _, role = slot["name"].partition(":")
    return {
        "entity": entity,
        **({"role": role} if role else {}),
        "value": slot["value"],
        "start": slot["start"],
        "end": slot["end"],
        "confidence": slot["confidence"],
        "confidence_entity": slot["confidence"],
        "extractor": "edge-slu",
    }
