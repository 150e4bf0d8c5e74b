"""What all connections share, and how a connection, its session and its visit see each other."""

import asyncio
from collections.abc import Coroutine
from typing import Any, Protocol

from fool_tui.server.limits import Limits, network_of
from fool_tui.server.lobby import Lobby
from fool_tui.server.people.guest import Guest
from fool_tui.server.store.sanctions import BANNED
from fool_tui.ssh.admission import Admission
from fool_tui.ssh.load import Collector
from fool_tui.table.tasks import spawn


class Line(Protocol):
    """The session, as a visit sees it."""

    @property
    def has_terminal(self) -> bool: ...

    def send(self, text: str) -> None: ...

    def backed_up(self) -> bool: ...

    def touched(self) -> None:
        """The guest has pressed a key or used the mouse."""

    def flooded(self) -> None: ...


class Visit(Protocol):
    async def run(self) -> int:
        """Return the exit status."""

    def feed(self, data: bytes) -> None: ...

    def eof(self) -> None: ...

    def stop(self) -> None: ...


class Client(Protocol):
    """A connection, as its session and the server see it."""

    address: str
    stalled: bool  # the socket takes no more

    def guest(self) -> Guest: ...

    def may_have_terminal(self) -> bool: ...

    def end(self, reason: str) -> None: ...

    def drop(self, reason: str) -> None: ...

    def close_after(self, seconds: float) -> None: ...


class Service:
    def __init__(self, lobby: Lobby, admission: Admission, limits: Limits, speed: str) -> None:
        self.lobby, self.admission, self.limits, self.speed = lobby, admission, limits, speed
        self.connections: set[Client] = set()
        self.visits: set[asyncio.Task[None]] = set()
        self.collector = Collector(self.connections)

    def admit(self, client: Client) -> str | None:
        """Count the connection in, or say why not. One address can't take every place."""
        network = network_of(client.address)
        neighbours = sum(network_of(other.address) == network for other in self.connections)
        if self.lobby.store.sanctions.bans_address(client.address):
            return BANNED
        if len(self.connections) >= self.limits.max_connections:
            return "the server is full; try again later"
        if neighbours >= max(self.limits.max_connections // 2, 8):
            return "too many connections from your address"
        self.connections.add(client)
        return None

    def release(self, client: Client) -> None:
        self.connections.discard(client)
        self.collector.collect_later()

    def attend(self, visit: Coroutine[Any, Any, None]) -> None:
        task = spawn(visit)
        self.visits.add(task)
        task.add_done_callback(self.visits.discard)
        task.add_done_callback(lambda _: self.collector.collect_later())
