"""HTTP's connections: who may call, how errors look, a bounded number of clients and a clean stop."""

import asyncio
import hmac
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler, Middleware

from ..errors import InputError
from . import rasa
from .address import Address, is_ip_address
from .http_routes import PAGE_FILES, routes
from .service import MAX_CONNECTIONS, MAX_MESSAGE_BYTES, Service

IDLE_SECONDS = 75
STOP_SECONDS = 1  # for requests under way

# A malformed request gets its 400, but no traceback in the log, where its words and token would stay.
_LOG = logging.getLogger(__name__)
_LOG.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


@asynccontextmanager
async def listen(service: Service, address: Address, token: str | None = None) -> AsyncIterator[asyncio.Server]:
    guards = [_require_token(token)] if token else [_require_local_name] if address.is_loopback else []
    application = web.Application(client_max_size=MAX_MESSAGE_BYTES, middlewares=[_rasa_errors, *guards])
    application.add_routes(routes(service))
    runner = web.AppRunner(
        application,
        access_log=None,
        logger=_LOG,
        auto_decompress=False,
        keepalive_timeout=IDLE_SECONDS,
        shutdown_timeout=STOP_SECONDS,
    )
    await runner.setup()

    def admit() -> web.RequestHandler:
        assert runner.server is not None
        transports = [client.transport for client in runner.server.connections if client.transport]
        still_open = [transport for transport in transports if not transport.is_closing()]
        for oldest in still_open[: 1 - MAX_CONNECTIONS]:
            oldest.abort()
        return runner.server()

    try:
        loop = asyncio.get_running_loop()
        server = await loop.create_server(admit, address.host, address.port, backlog=MAX_CONNECTIONS)
        try:
            yield server
        finally:
            server.close()
    finally:
        await runner.cleanup()


@web.middleware
async def _rasa_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except InputError as error:
        return web.json_response(rasa.failure(400, str(error)), status=400)
    except web.HTTPError as error:
        headers = {name: error.headers[name] for name in ("Allow", "WWW-Authenticate") if name in error.headers}
        return web.json_response(rasa.failure(error.status, error.text or ""), status=error.status, headers=headers)


def _require_token(token: str) -> Middleware:
    expected = token.encode(errors="surrogateescape")

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        given = request.query.get("token", bearer if scheme.lower() == "bearer" else "")
        if request.path in PAGE_FILES or hmac.compare_digest(given.encode(errors="surrogateescape"), expected):
            return await handler(request)
        raise web.HTTPUnauthorized(
            text="The token is missing or wrong. Send it as `?token=` or `Authorization: Bearer`.",
            headers={"WWW-Authenticate": "Bearer"},
        )

    return check


@web.middleware
async def _require_local_name(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A web site can point its own name at loopback, and so read the answers through its visitor's browser."""
    host = request.headers.get("Host", "localhost").lower()
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if name != "localhost" and not is_ip_address(name):
        raise web.HTTPForbidden(text="Without a token, this server answers only as localhost or by its IP address.")
    return await handler(request)
