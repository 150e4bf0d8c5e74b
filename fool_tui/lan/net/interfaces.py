"""This machine's own addresses. Nothing here sends a packet."""

import socket

import ifaddr

from fool_tui.lan.addresses import is_loopback

_MDNS = ("224.0.0.251", 5353)


def own_hosts() -> list[str]:
    """Those that another machine could dial, the likeliest first."""
    try:
        ips = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips]
    except OSError:
        return []
    hosts = [ip for ip in ips if isinstance(ip, str)]
    hosts += [ip[0] for ip in ips if not isinstance(ip, str) and not ip[0].startswith("fe80")]
    usual = _source("0.0.0.0")
    hosts.sort(key=lambda host: (host != usual, not can_multicast(host)))
    return [host for host in dict.fromkeys(hosts) if not is_loopback(host)]


def can_multicast(host: str) -> bool:
    """Whether an IPv4 address's adapter is up. zeroconf would only log that it is not."""
    return _source(host) is not None


def _source(interface: str) -> str | None:
    """The address that mDNS would leave from. Connecting a UDP socket only looks up the route."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(interface))
            probe.connect(_MDNS)
            return str(probe.getsockname()[0])
    except OSError:
        return None
