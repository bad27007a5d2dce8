import asyncio
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from wyoming.asr import Transcript

from runtime import InputError, SLUEngine
from runtime.servers.address import LOOPBACK, Address

from .serving import PATIENCE, call, connect, exchange, slu_serve
from .support import slu

CLIENTS = 64


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10500", "tcp://127.0.0.1:10500"),
        (":10500", "tcp://127.0.0.1:10500"),
        ("tcp://:10500", "tcp://127.0.0.1:10500"),
        ("tcp://0.0.0.0:1/", "tcp://0.0.0.0:1"),
        ("[::1]:7", "tcp://[::1]:7"),
    ],
)
def test_an_address_without_a_host_is_loopback(text, expected):
    assert str(Address.parse(text, "tcp")) == expected


@pytest.mark.parametrize("text", ["", "localhost", "70000", "a:b", "udp://a:1", "a:1/path", "a..b:1", "a@b:1"])
def test_a_bad_address_is_refused(text):
    with pytest.raises(InputError, match="HOST:PORT"):
        Address.parse(text, "tcp")


def test_many_clients_at_once_each_get_the_engines_answer(home_model):
    texts = [
        f"{verb} the {room} lights to {level} percent"
        for verb in ("set", "dim")
        for room in ("kitchen", "hall", "garage", "bedroom")
        for level in range(10, 90, 10)
    ]
    expected = [result.to_dict() for result in SLUEngine(home_model, threshold=0).parse_batch(texts)]
    assert len(texts) == CLIENTS
    assert any(result["slots"] for result in expected)

    async def over_wyoming(port):
        return await asyncio.gather(*(exchange(port, Transcript(text)) for text in texts))

    with slu_serve("--model", home_model, "--threshold", 0) as (_, wyoming, http), ThreadPoolExecutor(CLIENTS) as pool:
        responses = pool.map(lambda text: call(http, "/model/parse", {"text": text})[1], texts)
        for result, (event,), parsed in zip(expected, asyncio.run(over_wyoming(wyoming)), responses, strict=True):
            assert event.data["name"] == parsed["intent"]["name"] == result["intent"]
            assert event.data["context"]["slots"] == result["slots"]
            assert [entity["value"] for entity in parsed["entities"]] == [slot["value"] for slot in result["slots"]]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_with_clients_connected(number):
    with slu_serve() as (process, wyoming, http), connect(wyoming) as first, connect(http) as second:
        first.sendall(b'{"type": ')
        second.sendall(b"POST /model/parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
        assert call(http, "/status")[1]["model_file"] == "assistant-en.slu"
        process.send_signal(number)
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, "")


def test_the_token_comes_from_the_environment():
    with slu_serve(env=os.environ | {"SLU_TOKEN": "sesame"}) as (_, _, http):
        assert (call(http, "/status")[0], call(http, "/status?token=sesame")[0]) == (401, 200)


def test_a_port_in_use_is_named():
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        done = slu("serve", "--wyoming", 0, "--http", port, timeout=PATIENCE)
    assert done.returncode == 1
    assert done.stderr.startswith(f"error: Can't listen on http://127.0.0.1:{port}")


@pytest.mark.parametrize(("options", "cause"), [(["--http", 0, "--token", ""], "empty"), (["--token", "a"], "only")])
def test_a_token_that_would_guard_nothing_is_refused(options, cause):
    done = slu("serve", "--wyoming", 0, *options, timeout=PATIENCE)
    assert done.returncode == 1
    assert cause in done.stderr
