"""Finding games and players on the local network, by mDNS. Play never depends on it."""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from zeroconf import DNSQuestionType, Error, ServiceInfo, ServiceStateChange, Zeroconf
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

from engine import FoolError
from engine.setup import clean_name
from fool_tui.lan.addresses import PORTS, Address, can_share, is_everywhere, is_loopback
from fool_tui.lan.net.interfaces import OwnAddress, can_multicast, numeric_host, own_addresses
from fool_tui.lan.net.wire import WIRE_VERSION
from fool_tui.table.tasks import wait_at_most

SERVICE = "_fools-journey._tcp.local."
MAX_SIGHTINGS = 100
_MAX_ADDRESSES = 4
SURVEY_SECONDS = 2
_NO_MULTICAST = "the network doesn't allow multicast"
_ADAPTER_DOWN = (OSError, RuntimeError, Error)
_ASK_MILLISECONDS = 3000
_MULTICAST = DNSQuestionType.QM  # for the answers too, since programs on one machine share the port

# It warns of every adapter that is down, and with no handler that would land on our screen.
logging.getLogger("zeroconf").addHandler(logging.NullHandler())


class Sighting(NamedTuple):
    """An announcement. Anyone can make one, so it is only ever an address to try."""

    name: str
    address: Address
    game: str  # empty until it has begun
    free: int

    @property
    def title(self) -> str:
        seats = {0: "full", 1: "1 seat free"}.get(self.free, f"{self.free} seats free")
        return f"{self.name}'s game, {'under way' if self.game and not self.free else seats}"


def game_tag(game: bytes) -> str:
    return game[:8].hex()


class _Network(NamedTuple):
    """What discovery has to work with at one moment."""

    adapters: list[list[OwnAddress]]  # each one's addresses, led by the one for multicast
    problem: str | None


class _Responder(Zeroconf):
    """mDNS on one adapter."""

    def __init__(self, name: str, addresses: Sequence[OwnAddress]) -> None:
        self.addresses = addresses
        self._name = name
        self._browser: AsyncServiceBrowser | None = None
        self._announced: tuple[int, dict[str, str]] | None = None
        super().__init__([addresses[0].host])

    def async_send(self, out: Any, addr: str | None = None, *more: Any, **how: Any) -> None:
        """Linux passes it the questions from every adapter, and it would answer those directly."""
        if addr is None or any(own.is_near(addr) for own in self.addresses):
            super().async_send(out, addr, *more, **how)

    async def announce(self, port: int, about: dict[str, str]) -> None:
        if (port, about) != self._announced:
            self._announced = port, about
            service = ServiceInfo(
                SERVICE,
                f"{self._name}.{SERVICE}",
                port=port,
                properties=about,
                server=f"fool-{self._name}.local.",
                parsed_addresses=[each.host for each in self.addresses],
            )
            await self.async_update_service(service)

    async def browse(self, hear: Callable[..., None] | None) -> None:
        if hear and not self._browser:
            self._browser = AsyncServiceBrowser(self, SERVICE, [hear], question_type=_MULTICAST)
        elif not hear and (browser := self._browser):
            self._browser = None
            await browser.async_cancel()

    async def stop(self) -> None:
        with contextlib.suppress(*_ADAPTER_DOWN):
            await self.browse(None)
            await AsyncZeroconf(zc=self).async_close()


class Discovery:
    """Announces a game and lists the others.

    Each adapter has a responder and a service of its own, so that no network learns this machine's
    address on another (RFC 6762, 6.2).
    """

    def __init__(self, host: str = "", on_change: Callable[[], object] = lambda: None) -> None:
        """Use the interface of `host`, or all if it is empty. On loopback, discovery is off."""
        self.on_change = on_change
        self.sightings: dict[str, Sighting] = {}
        self._host = numeric_host(host)
        self._network = _survey(self._host)
        self.problem = self._network.problem  # why it is off
        self._id = secrets.token_hex(8)
        self._announced: tuple[int, dict[str, str]] | None = None
        self._searching = self._closed = False
        self._wanted = asyncio.Event()  # set when any of those three has changed
        self._running: asyncio.Task[None] | None = None
        self._looking: set[asyncio.Task[None]] = set()

    def announce(self, port: int, name: str, game: bytes | None = None, free: int = 0) -> None:
        about = {"v": str(WIRE_VERSION), "name": name, "free": str(free)}
        announced = (port, about | ({"game": game_tag(game)} if game else {}))
        if announced != self._announced:
            self._announced = announced
            self._wake()

    def search(self, on: bool = True) -> None:
        """List games, and notice when addresses come and go. That polls, so only while waiting."""
        if on != self._searching:
            self._searching = on
            self._wake()

    async def close(self) -> None:
        self._closed = True
        self._wanted.set()
        if self._running:
            await asyncio.wait([self._running])

    def _wake(self) -> None:
        self._wanted.set()
        if not (self._running or self._closed or is_loopback(self._host)):
            self._running = asyncio.create_task(self._run())

    async def _run(self) -> None:
        """Start again on each new network, since zeroconf keeps to the addresses it began on."""
        while not self._closed:
            responders = []
            for number, addresses in enumerate(self._network.adapters):
                with contextlib.suppress(*_ADAPTER_DOWN):
                    responders.append(
                        _Responder(f"{self._id}-{number}", addresses[:_MAX_ADDRESSES])
                    )
            if not (responders or self.problem):
                self.problem = _NO_MULTICAST
                self.on_change()
            try:
                network = await self._serve(responders)
            finally:
                for task in self._looking:
                    task.cancel()
                await asyncio.gather(*(each.stop() for each in responders))
            if not self._closed:
                self._network, self.problem = network, network.problem
                self.sightings.clear()
                self.on_change()

    async def _serve(self, responders: list[_Responder]) -> _Network:
        """Do what is wanted until the network has changed, and return the new one."""
        network = self._network
        while network == self._network and not self._closed:
            self._wanted.clear()
            for responder in responders:
                with contextlib.suppress(*_ADAPTER_DOWN):
                    await responder.browse(self._hear if self._searching else None)
                    if self._announced:
                        await responder.announce(*self._announced)
            await wait_at_most(SURVEY_SECONDS if self._searching else None, self._wanted.wait())
            if self._searching and not self._closed:
                network = await asyncio.to_thread(_survey, self._host)
        return network

    def _hear(
        self, zeroconf: _Responder, name: str, state_change: ServiceStateChange, **_: object
    ) -> None:
        if state_change is ServiceStateChange.Removed:
            if self.sightings.pop(name, None):
                self.on_change()
        elif not name.startswith(self._id) and len(self._looking) < MAX_SIGHTINGS:
            self._looking.add(task := asyncio.create_task(self._look_at(zeroconf, name)))
            task.add_done_callback(self._looking.discard)

    async def _look_at(self, responder: _Responder, name: str) -> None:
        with contextlib.suppress(FoolError, *_ADAPTER_DOWN):
            ask = responder.async_get_service_info
            info = await ask(SERVICE, name, _ASK_MILLISECONDS, _MULTICAST)
            sighting = info and read_sighting(info, responder.addresses)
            has_room = name in self.sightings or len(self.sightings) < MAX_SIGHTINGS
            if sighting and has_room and sighting != self.sightings.get(name):
                self.sightings[name] = sighting
                self.on_change()


def _survey(host: str) -> _Network:
    if is_loopback(host):
        return _Network([], "this machine alone can connect")
    adapters: dict[str, list[OwnAddress]] = {}
    for own in own_addresses():
        if is_everywhere(host) or own.host == host:
            adapters.setdefault(own.adapter, []).append(own)
    if usable := [each for each in adapters.values() if can_multicast(each[0].host)]:
        return _Network(usable, None)
    if not adapters:
        return _Network([], "no network is up")
    only_ipv6 = all(":" in each[0].host for each in adapters.values())
    return _Network([], "it needs an IPv4 address" if only_ipv6 else _NO_MULTICAST)


def read_sighting(info: ServiceInfo, own: Sequence[OwnAddress]) -> Sighting | None:
    """Raises FoolError for a name that can't be shown."""
    about = info.decoded_properties
    hosts = [host for host in info.parsed_addresses() if can_share(host)]
    free, port = about.get("free") or "0", info.port or 0
    if not hosts or port not in PORTS[1:] or len(free) != 1 or not free.isdecimal():
        return None
    host = max(hosts, key=lambda host: any(each.is_near(host) for each in own))
    name = clean_name(about.get("name"))
    return Sighting(name, Address(host, port), about.get("game") or "", int(free))


def games_among(sightings: Mapping[str, Sighting]) -> list[Sighting]:
    """One for each game, which all its players announce on each network; open seats first."""
    games: dict[str, Sighting] = {}
    for name, sighting in sorted(sightings.items()):  # a program's likeliest adapter is first
        games.setdefault(sighting.game or name.partition("-")[0], sighting)
    return sorted(games.values(), key=lambda each: (not each.free, bool(each.game), each))
