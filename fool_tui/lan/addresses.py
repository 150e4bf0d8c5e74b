"""Where peers listen, as people type it and as peers tell each other."""

import ipaddress
import re
from typing import NamedTuple

from engine import SetupError
from engine.errors import quote
from fool_tui.lan.errors import Breach

DEFAULT_PORT = 7822  # 78 cards, 22 Arcana
WEB_PORT = 7823
PORTS = range(2**16)
_NAME = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?")
MAX_ADDRESS = 300

IP = ipaddress.IPv4Address | ipaddress.IPv6Address


class Address(NamedTuple):
    """To listen on, an empty host means every interface and port 0 any free port."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def as_ip(host: str) -> IP | None:
    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(ip, "ipv4_mapped", None) or ip


def is_loopback(host: str) -> bool:
    ip = as_ip(host)
    return ip is not None and ip.is_loopback


def is_everywhere(host: str) -> bool:
    """Whether listening on this host means listening on every interface."""
    ip = as_ip(host)
    return not host or (ip is not None and ip.is_unspecified)


def parse_address(text: str, default_port: int = DEFAULT_PORT, listening: bool = False) -> Address:
    """HOST, HOST:PORT, an IPv6 address or [IPV6]:PORT; to listen on, :PORT or PORT too."""
    typed = text.strip()
    if bracketed := re.fullmatch(r"\[(.+)\](?::(.*))?", typed):
        host, port = bracketed[1], bracketed[2]
    elif typed.count(":") == 1 and "/" not in typed:
        host, port = typed.split(":")
    elif listening and typed.isdecimal():
        host, port = "", typed
    else:
        host, port = typed, None
    named = as_ip(host) or (_NAME.fullmatch(host) and not host.isdecimal())
    if (
        len(typed) > MAX_ADDRESS
        or not typed.isprintable()
        or not (named or (listening and not host))
    ):
        raise SetupError(
            f"{quote(text)} is not an address; use a name, an IPv4 or an IPv6 address, with or "
            f"without a port, such as 192.168.1.5:{DEFAULT_PORT} or [fd00::5]:{DEFAULT_PORT}"
        )
    if port is None:
        return Address(host, default_port)
    ports = PORTS if listening else PORTS[1:]
    if not port.isdecimal() or int(port) not in ports:
        raise SetupError(f"a port is a number from {ports[0]} to {ports[-1]}, not {quote(port)}")
    return Address(host, int(port))


def can_share(host: str) -> bool:
    """Whether a host means the same to another machine, and names one machine without DNS."""
    ip = as_ip(host)
    return ip is not None and "%" not in host and not (ip.is_multicast or ip.is_unspecified)


def check_shared(address: Address) -> None:
    if not (can_share(address.host) and address.port in PORTS[1:]):
        raise Breach(f"{quote(str(address))} is not an address")
