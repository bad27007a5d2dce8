"""Runs the servers until a signal stops them."""

import asyncio
import signal
import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack

from ..errors import SLUError
from . import http_server, wyoming_server
from .address import Address
from .service import Service


async def serve(service: Service, addresses: Sequence[Address], token: str | None) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with AsyncExitStack() as servers:
        lines = []
        for address in addresses:
            if address.scheme == "http":
                protocol, listening = "HTTP", http_server.listen(service, address, token)
            else:
                protocol, listening = "Wyoming", wyoming_server.listen(service, address)
            try:
                server = await servers.enter_async_context(listening)
            except OSError as error:
                raise SLUError(f"Can't listen on {address}: {error.strerror}. Choose another address.") from error
            lines.append(f"{protocol} on {address._replace(port=server.sockets[0].getsockname()[1])}")
        print("\n".join(lines), file=sys.stderr, flush=True)
        await stop.wait()
