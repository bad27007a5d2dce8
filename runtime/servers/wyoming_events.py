"""The answers to one Wyoming client's events."""

from typing import Any

from wyoming.asr import Transcript, TranscriptChunk, TranscriptStart, TranscriptStop
from wyoming.error import Error
from wyoming.event import Event, Eventable
from wyoming.info import Attribution, Describe, Info, IntentModel, IntentProgram
from wyoming.intent import Entity, Intent, IntentsStart, IntentsStop, NotRecognized, Recognize
from wyoming.ping import Ping, Pong

from .. import __version__
from ..errors import InputError
from ..inputs import check_text
from .service import Service

# Home Assistant speaks a reply's text and may render it as a template, so it never holds the user's words.
NOT_UNDERSTOOD = "Sorry, I didn't understand that."


class Conversation:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._streamed: str | None = None  # the text so far of a stream that has had no answer yet
        self._stream_context: dict[str, Any] = {}

    def answer(self, event: Event) -> list[Eventable]:
        """Events that are meant for other kinds of service get no answer, as the protocol asks."""
        try:
            return self._answer(event)
        except InputError as error:
            self._streamed = None
            return [Error(str(error), "bad-request")]

    def _answer(self, event: Event) -> list[Eventable]:
        if Transcript.is_type(event.type) or Recognize.is_type(event.type):
            return self._recognise(_text(event), _context(event))
        if TranscriptStart.is_type(event.type):
            self._streamed, self._stream_context = "", _context(event)
        elif TranscriptChunk.is_type(event.type) and self._streamed is not None:
            self._streamed = check_text(_with_chunk(self._streamed, _text(event)))
        elif TranscriptStop.is_type(event.type) and self._streamed is not None:
            return self._recognise(self._streamed, {})
        elif Describe.is_type(event.type):
            return [_info(self._service)]
        elif Ping.is_type(event.type):
            return [Pong(Ping.from_event(event).text)]
        return []

    def _recognise(self, text: str, context: dict[str, Any]) -> list[Eventable]:
        if self._streamed is not None:
            self._streamed, context = None, self._stream_context | context
        commands = [command.to_dict() for command in self._service.parse(text, context).commands]
        if not commands:
            return [NotRecognized(NOT_UNDERSTOOD, context)]
        intents: list[Eventable] = [
            Intent(
                command["intent"],
                [Entity(slot["name"], slot["value"]) for slot in command["slots"]],
                context=context | {"confidence": command["confidence"], "slots": command["slots"]},
            )
            for command in commands
        ]
        return intents if len(intents) == 1 else [IntentsStart(context), *intents, IntentsStop(context)]


def _with_chunk(so_far: str, chunk: str) -> str:
    """A chunk is the next piece in Wyoming 1.9, and the whole text so far, perhaps revised, in 1.11."""
    continues = so_far[-1:].isspace() or chunk[:1].isspace() or chunk.split()[:1] != so_far.split()[:1]
    return so_far + chunk if continues and not chunk.startswith(so_far) else chunk


def _text(event: Event) -> str:
    if "text" not in event.data:
        raise InputError(f"The {event.type} event has no text. Send the words as its `text`.")
    return check_text(event.data["text"])


def _context(event: Event) -> dict[str, Any]:
    context = event.data.get("context") or {}
    if not isinstance(context, dict):
        raise InputError(f"Expected the context as a JSON object, found {type(context).__name__}.")
    return context


def _info(service: Service) -> Info:
    credit = Attribution(name="edge-slu", url="")
    model = IntentModel(service.model_name, credit, True, None, service.model_id, list(service.languages))
    return Info(intent=[IntentProgram("edge-slu", credit, True, "Intents and slots", __version__, [model])])
