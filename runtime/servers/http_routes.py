"""Rasa's three calls, and the live page with the call behind it."""

import asyncio
import json
from importlib.resources import files

from aiohttp import web
from aiohttp.typedefs import Handler

from ..errors import InputError
from ..inputs import check_text
from ..text import word_spans
from . import rasa
from .service import MAX_MESSAGE_BYTES, Service

BODY_SECONDS = 10
TRACED_WORDS = 40  # each costs a parse of its own
PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/page.js": ("page.js", "text/javascript"),
    "/page.css": ("page.css", "text/css"),
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def routes(service: Service) -> list[web.RouteDef]:
    async def parse(request: web.Request) -> web.Response:
        return web.json_response(rasa.parse_data(service.parse(await _text(request), {}), service.threshold))

    async def trace(request: web.Request) -> web.Response:
        text = await _text(request)
        prefixes = [text[:end] for _, end in word_spans(text)[:-1][:TRACED_WORDS]]
        return web.json_response([service.parse(said, {}).to_dict() for said in (*prefixes, text)])

    async def version(request: web.Request) -> web.Response:
        versions = {"version": rasa.API_VERSION, "minimum_compatible_version": rasa.OLDEST_COMPATIBLE_VERSION}
        return web.json_response(versions)

    async def status(request: web.Request) -> web.Response:
        model = {"model_id": service.model_id, "model_file": service.model_name}
        return web.json_response({**model, "num_active_training_jobs": 0})

    return [
        web.post("/model/parse", parse),
        web.post("/trace", trace),
        web.get("/version", version),
        web.get("/status", status),
        *(web.get(path, _page_file(*file)) for path, file in PAGE_FILES.items()),
    ]


def _page_file(name: str, content_type: str) -> Handler:
    content = (files(__package__) / "page" / name).read_bytes()

    async def send(request: web.Request) -> web.Response:
        return web.Response(body=content, content_type=content_type, charset="utf-8", headers=_PAGE_HEADERS)

    return send


async def _text(request: web.Request) -> str:
    expected = 'Expected a JSON object such as {"text": "turn on the lights"}'
    if (request.content_length or 0) > MAX_MESSAGE_BYTES:
        raise web.HTTPRequestEntityTooLarge(MAX_MESSAGE_BYTES, request.content_length or 0)
    try:
        body = json.loads(await asyncio.wait_for(request.read(), BODY_SECONDS))
    except asyncio.TimeoutError:
        raise web.HTTPRequestTimeout(text=f"The body did not arrive within {BODY_SECONDS} seconds.") from None
    except (ValueError, RecursionError, ConnectionError, web.RequestPayloadError):
        raise InputError(f"{expected}; the body is not valid JSON.") from None
    if not isinstance(body, dict) or "text" not in body:
        raise InputError(f"{expected}; the body has no `text`.")
    return check_text(body["text"])
