import gzip
import json
import socket
import struct

import pytest

from runtime.inputs import MAX_TEXT_LENGTH
from runtime.servers import http_routes, http_server
from runtime.servers.service import MAX_MESSAGE_BYTES

from .serving import call, connect, listening

HALL = {"text": "lights hall"}
HALF_A_REQUEST = b'POST /model/parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"te'


@pytest.fixture
def port(caplog):
    with listening(http_server) as port:
        yield port
    assert not caplog.get_records("call")


def test_parse_has_rasas_shape(port):
    status, parsed = call(port, "/model/parse", {"text": "🎂 lights hall", "message_id": "1"})
    assert (status, parsed["text"]) == (200, "🎂 lights hall")
    assert parsed["intent"] == {"name": "lights", "confidence": 0.75}
    assert parsed["intent_ranking"] == [parsed["intent"], {"name": "faq", "confidence": 0.25}]
    assert parsed["entities"] == [
        {"entity": "room", "value": "HALL", "start": 9, "end": 13}
        | {"confidence": 0.5, "confidence_entity": 0.5, "extractor": "edge-slu"}
    ]


@pytest.mark.parametrize("text", ["", "\ud800", "🎂" * MAX_TEXT_LENGTH], ids=["empty", "surrogate", "longest"])
def test_not_understood_is_the_fallback_intent(port, text):
    _, parsed = call(port, "/model/parse", {"text": text})
    assert parsed["intent"] == parsed["intent_ranking"][0] == {"name": "nlu_fallback", "confidence": 0.4}
    assert (parsed["text"], parsed["entities"]) == (text, [])


def test_no_command_of_several_is_dropped(port):
    _, parsed = call(port, "/model/parse", {"text": "lights hall;lights den"})
    assert parsed["intent"]["name"] == "lights+lights"
    assert [entity["value"] for entity in parsed["entities"]] == ["HALL", "DEN"]


def test_a_retrieval_intent_gives_its_response_key(port):
    _, parsed = call(port, "/model/parse", {"text": "faq/a hall"})
    assert parsed["intent"]["name"] == "faq"
    assert parsed["response_selector"]["faq"]["response"]["intent_response_key"] == "faq/a"


def test_version_and_status(port):
    assert call(port, "/version") == (200, {"version": "3.6.0", "minimum_compatible_version": "3.0.0"})
    assert call(port, "/status")[1] == {
        "model_id": "abc123",
        "model_file": "scripted.slu",
        "num_active_training_jobs": 0,
    }


def test_trace_parses_a_bounded_number_of_prefixes_and_the_whole(port):
    _, results = call(port, "/trace", {"text": "lights back hall!"})
    assert [result["text"] for result in results] == ["lights", "lights back", "lights back hall!"]
    _, results = call(port, "/trace", {"text": "a " * 500})
    assert (len(results), results[-1]["text"]) == (http_routes.TRACED_WORDS + 1, "a " * 500)


@pytest.mark.parametrize(
    ("path", "body", "code", "cause"),
    [
        ("/model/parse", b"{", 400, "not valid JSON"),
        ("/model/parse", b'{"text": "\xff"}', 400, "not valid JSON"),
        ("/model/parse", b"[" * 100_000, 400, "not valid JSON"),
        ("/model/parse", b'["text"]', 400, "no `text`"),
        ("/model/parse", {"text": None}, 400, "found NoneType"),
        ("/trace", {"text": "a" * (MAX_TEXT_LENGTH + 1)}, 400, "limit"),
        ("/model/parse", b" " * 4 * MAX_MESSAGE_BYTES, 413, str(MAX_MESSAGE_BYTES)),
        ("/model/parse", [b" " * MAX_MESSAGE_BYTES] * 2, 413, str(MAX_MESSAGE_BYTES)),  # sent in chunks
        ("/model/parse", None, 405, "Not Allowed"),
        ("/model/train", {}, 404, "Not Found"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_errors_have_rasas_shape(port, path, body, code, cause):
    status, error = call(port, path, body)
    assert (status, error["code"], error["status"]) == (code, code, "failure")
    assert cause in error["message"]
    assert set(error) == {"version", "status", "reason", "message", "code"}


def test_a_body_is_never_decompressed(port):
    assert call(port, "/model/parse", gzip.compress(json.dumps(HALL).encode()), {"Content-Encoding": "gzip"})[0] == 400


@pytest.mark.parametrize(
    ("path", "body"), [("/model/parse", HALL), ("/trace", HALL), ("/status", None), ("/version", None)]
)
def test_a_token_guards_every_call(path, body):
    with listening(http_server, token="sesame") as port:
        for wrong in ("", "?token=", "?token=sesam", "?token=%ff%F0%9F%8E%82"):
            assert call(port, path + wrong, body)[0] == 401
        assert call(port, path, body, {"Authorization": "Bearer é"})[0] == 401
        assert call(port, path + "?token=sesame", body)[0] == 200
        assert call(port, path, body, {"Authorization": "Bearer sesame", "Host": "pi.example"})[0] == 200


@pytest.mark.parametrize(("host", "code"), [("localhost:1", 200), ("[::1]:1", 200), ("site.example:1", 403)])
def test_loopback_answers_to_no_web_sites_name(port, host, code):
    assert call(port, "/model/parse", HALL, {"Host": host})[0] == code


def test_a_slow_body_holds_up_no_one_and_is_refused(port, monkeypatch):
    with connect(port) as slow:
        slow.sendall(HALF_A_REQUEST)
        assert call(port, "/model/parse", HALL)[0] == 200
    monkeypatch.setattr(http_routes, "BODY_SECONDS", 0.01)
    with connect(port) as slow:
        slow.sendall(HALF_A_REQUEST)
        assert slow.recv(12) == b"HTTP/1.1 408"


@pytest.mark.parametrize("sent", [b"", b"POST /mo", HALF_A_REQUEST, b"\x16\x03\x01 hello\r\n\r\n"])
def test_outlasts_broken_and_vanishing_clients(port, sent):
    with connect(port) as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # close with a reset
        client.sendall(sent)
        assert call(port, "/model/parse", HALL)[0] == 200
    assert call(port, "/model/parse", HALL)[0] == 200


def test_the_oldest_connection_makes_room(port, monkeypatch):
    monkeypatch.setattr(http_server, "MAX_CONNECTIONS", 2)
    with connect(port) as oldest, connect(port) as newer:
        newer.sendall(b"GET /version HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert newer.recv(12) == b"HTTP/1.1 200"
        assert call(port, "/model/parse", HALL)[0] == 200
        assert oldest.recv(1) == b""
