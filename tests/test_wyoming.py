import json
import socket
import struct
from contextlib import ExitStack, suppress

import pytest
from wyoming.asr import Transcript, TranscriptChunk, TranscriptStart, TranscriptStop
from wyoming.event import Event, read_event
from wyoming.info import Describe, Info
from wyoming.intent import Entity, Intent, Recognize

from runtime.inputs import MAX_TEXT_LENGTH
from runtime.servers import wyoming_server
from runtime.servers.service import MAX_MESSAGE_BYTES

from .serving import ask, connect, listening

PING = b'{"type": "ping"}\n'


@pytest.fixture
def port():
    with listening(wyoming_server) as port:
        yield port


def rooms(answers):
    return [Intent.from_event(answer).entities[0].value for answer in answers]


def next_event(client):
    with client.makefile("rb") as stream:
        return read_event(stream)


def test_describes_an_installed_intent_program(port):
    (answer,) = ask(port, Describe())
    info = Info.from_event(answer)
    (program,) = info.intent
    assert program.installed
    assert [(model.name, model.installed, model.languages) for model in program.models] == [
        ("scripted.slu", True, ["en"])
    ]
    assert info.satellite is None


@pytest.mark.parametrize("request_type", [Transcript, Recognize])
def test_answers_with_one_intent(port, request_type):
    (answer,) = ask(port, request_type("lights küche", context={"conversation_id": "7"}))
    intent = Intent.from_event(answer)
    assert (intent.name, intent.entities, intent.text) == ("lights", [Entity("room", "KÜCHE")], None)
    assert (intent.context["conversation_id"], intent.context["confidence"]) == ("7", 0.75)
    assert (intent.context["slots"][0]["start"], intent.context["slots"][0]["end"]) == (7, 12)


def test_several_commands_are_bracketed(port):
    start, *intents, stop = ask(port, Transcript("lights hall;lights den"))
    assert (start.type, rooms(intents), stop.type) == ("intents-start", ["HALL", "DEN"], "intents-stop")


@pytest.mark.parametrize("text", ["", "{{ states }}"])
def test_not_recognized_never_echoes_the_text(port, text):
    (answer,) = ask(port, Transcript(text))
    assert (answer.type, answer.data["text"]) == ("not-recognized", "Sorry, I didn't understand that.")


def test_a_stream_is_answered_once_from_its_full_transcript(port):
    stream = [TranscriptStart(), TranscriptChunk("lights hole"), Transcript("lights hall"), TranscriptStop()]
    assert rooms(ask(port, *stream, *stream)) == ["HALL", "HALL"]


@pytest.mark.parametrize(
    "chunks",
    [
        ["lights ", "back ", "hall"],
        ["lig", "hts", " back ha", "ll"],
        ["lights", "lights back", "lights back hall"],
        ["lights black", "lights back hall"],
    ],
)
def test_a_stream_without_a_full_transcript_is_answered_at_its_stop(port, chunks):
    assert rooms(ask(port, TranscriptStart(), *map(TranscriptChunk, chunks), TranscriptStop())) == ["BACK HALL"]


def test_a_streams_context_lasts_for_that_stream_only(port):
    stream = [TranscriptStart(context={"room": "den"}), Transcript("lights here"), TranscriptStop()]
    assert rooms(ask(port, *stream, Transcript("lights here"))) == ["den", "HERE"]


def test_a_stream_past_the_limit_gives_no_command(port):
    chunks = [TranscriptChunk("lights"), *[TranscriptChunk(" " + "a" * (MAX_TEXT_LENGTH // 2))] * 3]
    assert [answer.type for answer in ask(port, TranscriptStart(), *chunks, TranscriptStop())] == ["error"]


def test_other_services_events_are_skipped(port):
    assert rooms(ask(port, Event("audio-chunk", {"rate": 1}, b"\n" * 99), Transcript("lights hall"))) == ["HALL"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({}, "no text"),
        ({"text": 5}, "found int"),
        ({"text": "a", "context": [1]}, "found list"),
        ({"text": "a" * (MAX_TEXT_LENGTH + 1)}, "limit"),
    ],
)
def test_a_bad_request_is_answered_and_the_connection_goes_on(port, data, cause):
    error, *rest = ask(port, Event("transcript", data), Transcript("lights hall"))
    assert (error.type, rooms(rest)) == ("error", ["HALL"])
    assert cause in error.data["text"]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (b"GET / HTTP/1.1\r\n\r\n", "Expected a Wyoming event"),
        (b"[]\n", "Expected a Wyoming event"),
        (b"{}\n", "Expected a Wyoming event"),
        (b"\xff\n", "Expected a Wyoming event"),
        (b"[" * 100_000 + b"\n", "Expected a Wyoming event"),
        (b'{"type": "transcript", "data": 3}\n', "Expected a Wyoming event"),
        (b'{"type": "transcript", "data_length": "3"}\n', "Expected a Wyoming event"),
        (b'{"type": "transcript", "data_length": 1.5}\n{}', "Expected a Wyoming event"),
        (b'{"type": "transcript", "data": {"text": "lights \\ud800"}}\n', "Expected a Wyoming event"),
        (b'{"type": "transcript", "data_length": 1000000000000}\n', "over the limit"),
        (b'{"type": "audio-chunk", "payload_length": 1000000000000}\n', "over the limit"),
        (b"a" * 8 * MAX_MESSAGE_BYTES, "over the limit"),
    ],
    ids=lambda value: repr(value[:50]),
)
def test_a_broken_message_is_refused_with_its_cause(port, message, cause):
    with connect(port) as client:
        client.sendall(message)
        assert cause in next_event(client).data["text"]
        assert client.recv(1) == b""
    assert rooms(ask(port, Transcript("lights hall"))) == ["HALL"]


def test_inline_data_sent_a_byte_at_a_time_holds_up_no_one(port):
    message = json.dumps({"type": "transcript", "data": {"text": "lights den"}}).encode() + b"\n"
    with connect(port) as slow:
        for position in range(len(message)):
            slow.sendall(message[position : position + 1])
            assert rooms(ask(port, Transcript("lights hall"))) == ["HALL"]
        assert rooms([next_event(slow)]) == ["DEN"]


@pytest.mark.parametrize("sent", [b"", b'{"type": "tra', b'{"type": "ping", "data_length": 9}\n{', PING * 500])
def test_outlasts_a_client_that_vanishes(port, sent):
    with connect(port) as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # close with a reset
        client.sendall(sent)
    assert rooms(ask(port, Transcript("lights hall"))) == ["HALL"]


def test_stops_while_a_client_reads_nothing():
    echo = json.dumps({"type": "ping", "data": {"text": "a" * 100_000}}).encode() + b"\n"
    with ExitStack() as outliving, listening(wyoming_server) as port:
        deaf = outliving.enter_context(connect(port))
        deaf.settimeout(0.3)
        with suppress(TimeoutError):
            while True:
                deaf.sendall(echo)
        assert rooms(ask(port, Transcript("lights hall"))) == ["HALL"]


def test_the_longest_silent_client_makes_room(port, monkeypatch):
    monkeypatch.setattr(wyoming_server, "MAX_CONNECTIONS", 2)
    with connect(port) as talking, connect(port) as silent:
        for client in (silent, talking):
            client.sendall(PING)
            next_event(client)
        assert rooms(ask(port, Transcript("lights hall"))) == ["HALL"]
        assert silent.recv(1) == b""
        talking.sendall(PING)
        assert next_event(talking).type == "pong"
