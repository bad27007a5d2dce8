"""Serve Home Assistant over Wyoming, and Rasa clients and a live page over HTTP."""

import argparse
import os
from pathlib import Path

from ..errors import InputError
from ..model_file import BUNDLED_MODEL
from .options import add_engine_options, open_engine

DEFAULT_WYOMING = "tcp://127.0.0.1:10500"
DEFAULT_HTTP = "127.0.0.1:5005"
TOKEN_SETTING = "SLU_TOKEN"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"With neither --wyoming nor --http, both start: on {DEFAULT_WYOMING} and {DEFAULT_HTTP}."
    parser.add_argument("--model", type=Path, metavar="M.slu", help="default: the bundled English assistant")
    parser.add_argument("--wyoming", metavar="tcp://HOST:PORT", help="where to serve Wyoming")
    parser.add_argument("--http", metavar="HOST:PORT", help="where to serve HTTP")
    parser.add_argument("--token", help=f"what HTTP clients must send; default: ${TOKEN_SETTING}, or none")
    add_engine_options(parser, threshold=None)


def run(arguments: argparse.Namespace) -> None:
    import asyncio

    from ..servers.address import Address
    from ..servers.run import serve
    from ..servers.service import Service

    given = {"tcp": arguments.wyoming, "http": arguments.http}
    wanted = {scheme: text for scheme, text in given.items() if text is not None}
    wanted = wanted or {"tcp": DEFAULT_WYOMING, "http": DEFAULT_HTTP}
    addresses = [Address.parse(text, scheme) for scheme, text in wanted.items()]
    token = os.environ.get(TOKEN_SETTING) if arguments.token is None else arguments.token
    if token == "":
        raise InputError(f"The token is empty. Give it a value, or leave out --token and unset {TOKEN_SETTING}.")
    if arguments.token and "http" not in wanted:
        raise InputError("--token guards HTTP only, as Wyoming has no authentication. Add --http, or leave it out.")
    service = Service.of(open_engine(arguments), Path(arguments.model or BUNDLED_MODEL))
    asyncio.run(serve(service, addresses, token))
