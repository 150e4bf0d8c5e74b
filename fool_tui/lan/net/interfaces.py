"""This machine's own addresses. Nothing here sends a packet."""

import ipaddress
import re
import socket
import sys
from enum import IntEnum
from typing import NamedTuple

import ifaddr

from fool_tui.lan.addresses import IP, Address, as_ip, is_everywhere

_MDNS = ("224.0.0.251", 5353)
# No system says what an adapter is for, so its name must do. A wrong guess changes only the order.
_VPN = re.compile(
    r"^(u?tun|tap|wg|ppp|zt|ipsec)|vpn|tunnel|wintun|wireguard|tailscale|zerotier|hamachi", re.I
)
_VIRTUAL = re.compile(r"^(vmnet|vboxnet|bridge1\d\d)|hyper-v|virtualbox|vmware", re.I)
# These are left out of invitations, so the pattern holds only names that are certain.
_CONTAINERS = re.compile(r"(docker|podman|virbr|lx[cd]br|cni)\d+|br-[0-9a-f]{12}")
_SHARED_SPACE = ipaddress.ip_network("100.64.0.0/10")  # which mesh VPNs use


class Reach(IntEnum):
    """Who can dial an address. The best for a game in one room comes first."""

    LAN = 0
    VPN = 1
    VIRTUAL_MACHINES = 2
    CABLE = 3  # an address that the adapter gave itself, for want of a router
    CONTAINERS = 4


class OwnAddress(NamedTuple):
    host: str
    adapter: str = ""
    reach: Reach = Reach.LAN
    prefix: int = 0  # the bits that the addresses of its network share

    def is_near(self, host: str) -> bool:
        """Whether another host is on this address's network."""
        ip = as_ip(host)
        return ip is not None and ip in ipaddress.ip_network((self.host, self.prefix), strict=False)

    @property
    def network(self) -> str:
        return f"{self.adapter}, a VPN" if self.reach is Reach.VPN else self.adapter


def own_addresses() -> list[OwnAddress]:
    """Those that another machine could dial, the likeliest first."""
    try:
        adapters = ifaddr.get_adapters()
    except OSError:
        return []
    found: dict[str, OwnAddress] = {}
    for adapter in adapters:
        for each in adapter.ips:
            ip = ipaddress.ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])
            if not (ip.is_loopback or ip.is_unspecified or (ip.version == 6 and ip.is_link_local)):
                name = adapter.nice_name
                found[str(ip)] = OwnAddress(str(ip), name, _reach(name, ip), each.network_prefix)
    usual = _source("0.0.0.0")
    return sorted(
        found.values(),
        key=lambda each: (
            ":" in each.host,
            not can_multicast(each.host),
            each.reach,
            each.host != usual,
        ),
    )


def useful_addresses(listening: str) -> list[OwnAddress]:
    """What to tell friends, for a port that is open on this host. There is always one."""
    if not is_everywhere(listening):
        return [OwnAddress(listening)]
    own = [
        each
        for each in own_addresses()
        if not listening or (":" in each.host) == (":" in listening)
    ]
    useful: list[OwnAddress] = []
    for each in own:
        if ":" in each.host:
            # An adapter has several of these, and they are long to read out.
            wanted = all(each.adapter != other.adapter for other in useful)
        else:
            # Some systems' VPN adapters take no multicast even when they are up.
            wanted = each.reach is Reach.VPN or can_multicast(each.host)
        if wanted and each.reach < Reach.CABLE:
            useful.append(each)
    return useful or own[:1] or [OwnAddress("::1" if ":" in listening else "127.0.0.1")]


def invitation(listen: Address, code: str) -> list[tuple[str, str]]:
    """What to tell a friend who wants to join."""
    addresses = [
        str(Address(each.host, listen.port)) + (" (VPN)" if each.reach is Reach.VPN else "")
        for each in useful_addresses(listen.host)
    ]
    return [("Address", " or ".join(addresses)), ("Code", code)]


def numeric_host(host: str) -> str:
    """The address that a port on this host is bound to, if the host is a name."""
    if not host or as_ip(host):
        return host
    try:
        return socket.gethostbyname(host)
    except (OSError, UnicodeError):
        return host  # listening on it fails too, and says why


def can_multicast(host: str) -> bool:
    """Whether an IPv4 address's adapter is up. zeroconf would only log that it is not."""
    return _source(host) is not None


def permission_advice() -> str:
    """The end of a message about a silent network. macOS blocks it without saying so."""
    setting = "System Settings > Privacy & Security > Local Network"
    return f"; on a Mac, allow your terminal in {setting}" if sys.platform == "darwin" else ""


def _reach(adapter: str, ip: IP) -> Reach:
    if _CONTAINERS.fullmatch(adapter):
        return Reach.CONTAINERS
    if ip.is_link_local:
        return Reach.CABLE
    if _VPN.search(adapter) or ip in _SHARED_SPACE:
        return Reach.VPN
    return Reach.VIRTUAL_MACHINES if _VIRTUAL.search(adapter) else Reach.LAN


def _source(interface: str) -> str | None:
    """The address that mDNS would leave from. Connecting a UDP socket only looks up the route."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(interface))
            probe.connect(_MDNS)
            return str(probe.getsockname()[0])
    except OSError:
        return None
