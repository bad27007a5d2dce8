"""Wyoming's connections: bounded messages, a bounded number of clients and a clean stop."""

import asyncio
import json
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import cast

from wyoming.error import Error
from wyoming.event import Event, async_read_event, async_write_event

from ..errors import InputError
from .address import Address
from .service import MAX_CONNECTIONS, MAX_MESSAGE_BYTES, Service
from .wyoming_events import Conversation

_TOO_LARGE = f"The message is over the limit of {MAX_MESSAGE_BYTES:,} bytes. Send one utterance at a time."
_MALFORMED = "Expected a Wyoming event: a line of JSON with a `type`, and `data` as an object of Unicode text."


@asynccontextmanager
async def listen(service: Service, address: Address) -> AsyncIterator[asyncio.Server]:
    clients: OrderedDict[asyncio.StreamWriter, None] = OrderedDict()  # the longest silent first

    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        conversation = Conversation(service)
        try:
            while (event := await _read(reader)) and writer in clients:
                clients.move_to_end(writer)
                for reply in conversation.answer(event):
                    await _write(reply.event(), writer)
                await asyncio.sleep(0)  # buffered events are read without a pause, which would starve other clients
        except InputError as error:
            await _write(Error(str(error), "bad-message").event(), writer)
            writer.write_eof()
            while await reader.read(MAX_MESSAGE_BYTES):  # closing on unread input would discard the answer
                pass
        writer.close()
        await writer.wait_closed()

    async def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(clients) >= MAX_CONNECTIONS:
            clients.popitem(last=False)[0].transport.abort()
        clients[writer] = None
        try:
            with suppress(OSError):
                await converse(reader, writer)
        finally:
            clients.pop(writer, None)
            writer.transport.abort()

    server = await asyncio.start_server(
        admit, address.host, address.port, limit=MAX_MESSAGE_BYTES, backlog=MAX_CONNECTIONS
    )
    try:
        yield server
    finally:
        server.close()
        for writer in clients:
            writer.transport.abort()
        while clients:
            await asyncio.sleep(0)


async def _write(event: Event, writer: asyncio.StreamWriter) -> None:
    if writer.is_closing():  # from Python 3.12, `writelines` fails with an AttributeError on a lost connection
        raise ConnectionResetError
    await async_write_event(event, writer)


async def _read(reader: asyncio.StreamReader) -> Event | None:
    """The next event, or None if the client has gone."""
    message = _Message(reader)
    try:
        event = await async_read_event(cast(asyncio.StreamReader, message))
        if event is not None:
            json.dumps(event.data, ensure_ascii=False).encode()  # parts are sent back, and must survive that
    except asyncio.IncompleteReadError:
        return None
    except _TooLargeError:
        raise InputError(_TOO_LARGE) from None
    except (AttributeError, KeyError, TypeError, RecursionError, UnicodeError):
        raise InputError(_MALFORMED) from None
    if event is None or not isinstance(event.type, str) or not isinstance(event.data, dict):
        raise InputError(_MALFORMED)
    return event


class _TooLargeError(Exception):
    """Not a ValueError, which the library would take for a closed connection."""


class _Message:
    """A reader for one message. The library would buffer any length that a header announces."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader = reader
        self._room = MAX_MESSAGE_BYTES

    async def readline(self) -> bytes:
        try:
            line = await self._reader.readuntil()
        except asyncio.LimitOverrunError:
            raise _TooLargeError from None
        self._room -= len(line)
        return line

    async def readexactly(self, length: int) -> bytes:
        self._room -= length
        if self._room < 0:
            raise _TooLargeError
        return await self._reader.readexactly(length)
