"""Where a server listens."""

import ipaddress
from typing import NamedTuple
from urllib.parse import urlsplit

from ..errors import InputError

LOOPBACK = "127.0.0.1"


class Address(NamedTuple):
    scheme: str
    host: str
    port: int

    @classmethod
    def parse(cls, text: str, scheme: str) -> "Address":
        """`scheme://HOST:PORT`, `HOST:PORT` or `PORT`. Without a host, loopback."""
        refusal = InputError(f"Can't listen on {text!r}; expected PORT, HOST:PORT or {scheme}://HOST:PORT.")
        rest = text.removeprefix(f"{scheme}://").removesuffix("/")
        try:
            parts = urlsplit(f"//:{rest}" if rest.isdigit() else f"//{rest}")
            if parts.port is None or parts.netloc != (f":{rest}" if rest.isdigit() else rest) or "@" in rest:
                raise refusal
            return cls(scheme, (parts.hostname or LOOPBACK).encode("idna").decode(), parts.port)
        except ValueError:
            raise refusal from None

    @property
    def is_loopback(self) -> bool:
        return self.host == "localhost" or (is_ip_address(self.host) and ipaddress.ip_address(self.host).is_loopback)

    def __str__(self) -> str:
        return f"{self.scheme}://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"


def is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
