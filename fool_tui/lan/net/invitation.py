"""What to tell a friend who wants to join."""

from fool_tui.lan.addresses import Address
from fool_tui.lan.net.interfaces import Reach, useful_addresses


def public_addresses(listen: Address) -> list[Address]:
    return [Address(each.host, listen.port) for each in useful_addresses(listen.host)]


def invitation(listen: Address, code: str) -> list[tuple[str, str]]:
    addresses = [
        str(Address(each.host, listen.port)) + (" (VPN)" if each.reach is Reach.VPN else "")
        for each in useful_addresses(listen.host)
    ]
    return [("Address", " or ".join(addresses)), ("Code", code)]
