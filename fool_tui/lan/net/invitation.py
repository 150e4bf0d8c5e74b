"""What to tell a friend who wants to join."""

from fool_tui.lan.addresses import Address
from fool_tui.lan.net.interfaces import own_hosts

_SHOWN = 3


def public_addresses(listen: Address) -> list[Address]:
    hosts = [listen.host] if listen.host else own_hosts() or ["127.0.0.1"]
    return [Address(host, listen.port) for host in hosts[:_SHOWN]]


def invitation(listen: Address, code: str) -> list[tuple[str, str]]:
    return [("Address", " or ".join(map(str, public_addresses(listen)))), ("Code", code)]
