"""Servers on loopback ports for tests, and a parser whose answers are known."""

import asyncio
import json
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from wyoming.client import AsyncTcpClient
from wyoming.ping import Ping, Pong

from runtime import Command, Result, Slot
from runtime.servers.address import LOOPBACK, Address
from runtime.servers.service import Service

PATIENCE = 30  # seconds before a silent server fails a test


def scripted_parse(text, context):
    """`lights ROOM` and `faq/X ROOM` are commands, and `;` separates them."""
    commands = tuple(
        Command(found[1], 0.75, (Slot("room", context.get("room", found[2].upper()), found[2], *found.span(2), 0.5),))
        for found in re.finditer(r"(lights|faq/\w+) ([^;]+)", text)
    )
    return Result(text, commands, (("lights", 0.75), ("faq/a", 0.125), ("faq/b", 0.125)), 0.9)


SCRIPTED = Service(scripted_parse, "scripted.slu", "abc123", 0.4, ("en",))


@contextmanager
def listening(server, service=SCRIPTED, **options):
    """Yields the port of `server.listen`, run on a thread. An error that the server lets through fails the test."""
    loop, errors = asyncio.new_event_loop(), []
    loop.set_exception_handler(lambda _, details: errors.append(details))
    running = server.listen(service, Address("", LOOPBACK, 0), **options)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield asyncio.run_coroutine_threadsafe(running.__aenter__(), loop).result(PATIENCE).sockets[0].getsockname()[1]
    finally:
        asyncio.run_coroutine_threadsafe(running.__aexit__(None, None, None), loop).result(PATIENCE)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
    assert not errors, errors


@contextmanager
def slu_serve(*arguments, **options):
    """Yields the process, its Wyoming port and its HTTP port."""
    command = [Path(sys.executable).with_name("slu"), "serve", "--wyoming", "0", "--http", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process, *(int(process.stderr.readline().rpartition(":")[2]) for _ in range(2))
        finally:
            process.kill()


def connect(port):
    return socket.create_connection((LOOPBACK, port), PATIENCE)


async def exchange(port, *events):
    """Every event that the library's client receives in answer to `events`."""
    async with AsyncTcpClient(LOOPBACK, port) as client:
        for event in (*events, Ping()):
            await client.write_event(event.event() if hasattr(event, "event") else event)
        answers = []
        while not Pong.is_type((answer := await asyncio.wait_for(client.read_event(), PATIENCE)).type):
            answers.append(answer)
        return answers


def ask(port, *events):
    return asyncio.run(exchange(port, *events))


def call(port, path, body=None, headers=None):
    """The status and JSON of a GET, or of a POST if there is a body."""
    connection = HTTPConnection(LOOPBACK, port, timeout=PATIENCE)
    try:
        content = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, content, headers or {})
        response = connection.getresponse()
        return response.status, json.load(response)
    finally:
        connection.close()
