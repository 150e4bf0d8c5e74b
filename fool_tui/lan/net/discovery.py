"""Finding games and players on the local network, by mDNS. Play never depends on it."""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import AsyncGenerator, Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from engine import FoolError
from engine.setup import MAX_NAME
from engine.text import clean_text
from fool_tui.lan.addresses import PORTS, Address, as_ip, can_share, is_everywhere, is_loopback
from fool_tui.lan.errors import LanError
from fool_tui.lan.log.terms import PROTOCOL_VERSION
from fool_tui.lan.net.interfaces import can_multicast, numeric_host, own_hosts

if TYPE_CHECKING:
    from zeroconf import ServiceInfo, ServiceStateChange
    from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

SERVICE = "_fools-journey._tcp.local."
MAX_SIGHTINGS = 100
_MAX_ADDRESSES = 4
_ASK_MILLISECONDS = 3000
LOOK_SECONDS = 6
SURVEY_SECONDS = 2
_NO_MULTICAST = "the network doesn't allow multicast"

# It warns of every adapter that is down, and with no handler that would land on our screen.
logging.getLogger("zeroconf").addHandler(logging.NullHandler())


class Sighting(NamedTuple):
    """An announcement. Anyone can make one, so it is only ever an address to try."""

    name: str
    addresses: tuple[Address, ...]
    game: str  # empty until it has begun
    free: int

    @property
    def title(self) -> str:
        seats = {0: "full", 1: "1 seat free"}.get(self.free, f"{self.free} seats free")
        return f"{self.name}'s game, {'under way' if self.game else seats}"


def game_tag(game: bytes) -> str:
    return game[:8].hex()


class _Network(NamedTuple):
    """The addresses that discovery works with at one moment."""

    hosts: list[str]  # to announce
    usable: list[str]  # to send multicast from
    problem: str | None


class Discovery:
    """Announces a game and lists the others. It follows this machine from network to network."""

    def __init__(self, host: str = "", on_change: Callable[[], None] = lambda: None) -> None:
        """Use the interface of `host`, or all if it is empty. On loopback, discovery is off."""
        self.on_change = on_change
        self.sightings: dict[str, Sighting] = {}
        self._host = numeric_host(host)
        self._network = _survey(self._host)
        self.problem = self._network.problem  # why it is off
        self._name = f"{secrets.token_hex(8)}.{SERVICE}"
        self._zeroconf: AsyncZeroconf | None = None
        self._browser: AsyncServiceBrowser | None = None
        self._wanted: tuple[int, Mapping[str, str]] | None = None
        self._browsing = self._closed = False
        self._announcing: asyncio.Task[None] | None = None
        self._watching: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    def announce(self, port: int, name: str, game: bytes | None = None, free: int = 0) -> None:
        about = {"v": str(PROTOCOL_VERSION), "name": name, "free": str(free)}
        self._wanted = (port, about | ({"game": game_tag(game)} if game else {}))
        self._run()

    def browse(self) -> None:
        if not self._browsing:
            self._browsing = True
            self._run()

    async def close(self) -> None:
        self._closed = True
        if self._watching:
            self._watching.cancel()
        await self._stop("it is closed")

    def _run(self) -> None:
        """Start whatever has been asked for and is not running."""
        if not (self._watching or self._closed or is_loopback(self._host)):
            self._watching = asyncio.create_task(self._follow_network())
        if not (zeroconf := self._start()):
            return
        if self._wanted and not self._announcing:
            self._announcing = asyncio.create_task(self._keep_announced(zeroconf))
        if self._browsing and not self._browser:
            from zeroconf import DNSQuestionType
            from zeroconf.asyncio import AsyncServiceBrowser

            # Answers by multicast, since several programs on one machine share the port.
            self._browser = AsyncServiceBrowser(
                zeroconf.zeroconf, SERVICE, [self._on_service], question_type=DNSQuestionType.QM
            )

    def _start(self) -> "AsyncZeroconf | None":
        if not self.problem and not self._zeroconf:
            from zeroconf.asyncio import AsyncZeroconf

            with contextlib.suppress(Exception):  # see `_give_up`
                self._zeroconf = AsyncZeroconf(self._network.usable)
            if not self._zeroconf:
                self._give_up()
        return None if self.problem else self._zeroconf

    async def _stop(self, reason: str) -> None:
        self.problem = reason
        for task in filter(None, [self._announcing, *self._tasks]):
            task.cancel()
        if browser := self._browser:
            self._browser = None
            await browser.async_cancel()
        if self._zeroconf:
            with contextlib.suppress(Exception):  # see `_give_up`
                await self._zeroconf.async_close()
        self._zeroconf = self._announcing = None

    async def _follow_network(self) -> None:
        """Start again when an address comes or goes, since zeroconf keeps to those it began on."""
        while True:
            await asyncio.sleep(SURVEY_SECONDS)
            network = await asyncio.to_thread(_survey, self._host)
            if network != self._network:
                await self._stop("the network is changing")
                self._network, self.problem = network, network.problem
                self.sightings.clear()
                self._run()
                self.on_change()

    def _give_up(self) -> None:
        # With an adapter down, zeroconf raises OSError, RuntimeError or an error of its own.
        self.problem = _NO_MULTICAST
        self.on_change()

    async def _keep_announced(self, zeroconf: "AsyncZeroconf") -> None:
        announced = None
        try:
            while (wanted := self._wanted) and wanted != announced:
                await (await zeroconf.async_update_service(self._service(*wanted)))
                announced = wanted
        except Exception:
            self._give_up()
        self._announcing = None

    def _service(self, port: int, about: Mapping[str, str]) -> "ServiceInfo":
        from zeroconf import ServiceInfo

        return ServiceInfo(
            SERVICE,
            self._name,
            port=port,
            properties=dict(about),
            server=f"fool-{self._name.partition('.')[0]}.local.",
            parsed_addresses=self._network.hosts[:_MAX_ADDRESSES],
        )

    def _on_service(self, name: str, state_change: "ServiceStateChange", **_: object) -> None:
        if state_change.name == "Removed":
            if self.sightings.pop(name, None):
                self.on_change()
        elif name != self._name and self._zeroconf and len(self._tasks) < MAX_SIGHTINGS:
            self._tasks.add(task := asyncio.create_task(self._look_at(self._zeroconf, name)))
            task.add_done_callback(self._tasks.discard)

    async def _look_at(self, zeroconf: "AsyncZeroconf", name: str) -> None:
        from zeroconf import DNSQuestionType, Error

        with contextlib.suppress(Error, OSError, FoolError):
            info = await zeroconf.async_get_service_info(
                SERVICE, name, _ASK_MILLISECONDS, DNSQuestionType.QM
            )
            sighting = info and read_sighting(info)
            has_room = name in self.sightings or len(self.sightings) < MAX_SIGHTINGS
            if sighting and has_room and sighting != self.sightings.get(name):
                self.sightings[name] = sighting
                self.on_change()


def _survey(host: str) -> _Network:
    if is_loopback(host):
        return _Network([], [], "this machine alone can connect")
    hosts = own_hosts() if is_everywhere(host) else [host]
    if usable := list(filter(can_multicast, hosts)):
        return _Network(hosts, usable, None)
    if not hosts:
        return _Network([], [], "no network is up")
    only_ipv6 = all(":" in each for each in hosts)
    return _Network(hosts, [], "it needs an IPv4 address" if only_ipv6 else _NO_MULTICAST)


def read_sighting(info: "ServiceInfo") -> Sighting | None:
    """Raises FoolError for a name that can't be shown."""
    about = info.decoded_properties
    hosts = [host for host in info.parsed_addresses() if can_share(host)][:_MAX_ADDRESSES]
    free, port = about.get("free") or "0", info.port or 0
    if not hosts or port not in PORTS[1:] or len(free) != 1 or not free.isdecimal():
        return None
    addresses = tuple(Address(str(as_ip(host)), port) for host in hosts)
    name = clean_text(about.get("name"), "a name", MAX_NAME)
    return Sighting(name, addresses, about.get("game") or "", int(free))


def games_among(sightings: Mapping[str, Sighting]) -> list[Sighting]:
    """One for each game, since all its players announce it; open seats first."""
    games = {sighting.game or name: sighting for name, sighting in sightings.items()}
    return sorted(games.values(), key=lambda each: (bool(each.game), not each.free, each))


async def announced_games(listen: Address | None) -> AsyncGenerator[Sighting, None]:
    """Yield each game as it is seen, and stop after LOOK_SECONDS with no news."""
    news = asyncio.Event()
    discovery = Discovery(listen.host if listen else "", news.set)
    seen: set[tuple[Address, ...]] = set()
    try:
        discovery.browse()
        if discovery.problem:
            raise LanError(f"discovery is off, as {discovery.problem}; give the game's address")
        with contextlib.suppress(TimeoutError):
            while await asyncio.wait_for(news.wait(), LOOK_SECONDS):
                news.clear()
                for game in games_among(discovery.sightings):
                    if game.addresses not in seen and len(seen) < MAX_SIGHTINGS:
                        seen.add(game.addresses)
                        yield game
    finally:
        await discovery.close()
