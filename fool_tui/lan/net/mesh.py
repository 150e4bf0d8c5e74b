"""A peer on the network: its listener, its links, and the search for the players it lacks."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from fool_tui.lan.addresses import Address, can_share, is_loopback
from fool_tui.lan.errors import LanError, NoSeat, OtherVersion
from fool_tui.lan.log.ledger import Ledger
from fool_tui.lan.net.connection import BEAT_SECONDS, PATIENCE, Connection
from fool_tui.lan.net.credentials import Credentials
from fool_tui.lan.net.dialler import Dialler
from fool_tui.lan.net.discovery import Discovery, game_tag
from fool_tui.lan.net.handshake import Caller
from fool_tui.lan.net.listener import Listener
from fool_tui.lan.peer.messages import MAX_CARD_ADDRESSES, MAX_WATCHERS, Name, Post
from fool_tui.lan.peer.peer import Peer
from fool_tui.storage.errors import SaveError
from fool_tui.storage.frames import Record
from fool_tui.storage.records import convert
from fool_tui.table.tasks import wait_at_most
from fool_tui.table.updates import Publisher

# How long a finished game waits for a player whose link broke at the last throw.
LINGER_SECONDS = 3


class Begin(Struct, tag="begin"):
    """A game, for someone who doesn't have it yet."""

    setup: Record  # its first record, exactly as it came
    opener: Name
    announce: bool  # whether its players may announce it
    gathering: bool = False  # whether it is over, and its rematch is gathering


class Gatherer(Protocol):
    """What gathers the next game over this one's links."""

    @property
    def is_on(self) -> bool: ...

    @property
    def is_wanted_here(self) -> bool: ...

    def hear(self, connection: Connection, post: Post) -> None: ...

    def link_up(self, connection: Connection) -> None: ...

    def review(self) -> None: ...

    def beat(self) -> None: ...


class Mesh(Publisher):
    def __init__(
        self,
        credentials: Credentials,
        ledger: Ledger,
        listener: Listener,
        discovery: Discovery | None,
        new: bool = False,
    ) -> None:
        """In a `new` game, nobody is called absent in the instant before their first word."""
        super().__init__(max_unheard=0)
        self.credentials = credentials
        self.rematch: Gatherer | None = None
        self.last_game: asyncio.Task[None] | None = None  # which closes the game before this one
        self.peer = self._new_peer(ledger)
        self.peer.notices.expects_all = new
        self.peer.notices.look()
        self.on_progress: Callable[[], None] = lambda: None  # after the peer has had news
        self._listener, self._terms = listener, ledger.terms
        self.game_id: bytes | None = ledger.terms.game
        self._connections: list[Connection] = []
        self.dialler = Dialler(credentials, self._terms, self.adopt, self._tell_of_version)
        self._served: set[int] = set()  # seats known to have the end of the game
        self._progressed = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self.is_closing = self._closed = False
        self._discovery = discovery or Discovery(listener.address.host)
        self._discovery.on_change = self._follow_sightings
        listener.acceptors.append(self)
        listener.on_other_version = self._tell_of_version
        self.announce(free=0)
        self.review()

    def announce(self, free: int) -> None:
        """Tell the network of this game, and how many seats are free in its rematch."""
        credentials = self.credentials
        if credentials.announce and self.knows(credentials.me.key):
            port = self._listener.address.port
            self._discovery.announce(port, credentials.opener, self._terms.game, free)

    def knows(self, key: bytes) -> bool:
        return self._terms.seat_of(key) is not None

    def vet(self, key: bytes, caller: Caller) -> None:
        if self.knows(key):
            return
        if caller.sits and self.peer.ledger.question:
            raise NoSeat(
                "the table is full, and the game has begun; retake your own seat with "
                "'fool resume', or look on with --watch"
            )
        if caller.sits and not self._is_gathering:
            raise LanError("that game is over; join again once a player asks for a rematch")
        watchers = {each.key for each in self._connections if not self.knows(each.key)}
        if len(watchers - {key}) >= MAX_WATCHERS:
            raise LanError(f"this game has its limit of {MAX_WATCHERS} spectators")

    def welcome(self, connection: Connection, is_new: bool) -> None:
        if is_new:
            setup, credentials = self.peer.ledger.store.recording.records[0], self.credentials
            connection.send(
                Begin(setup, credentials.opener, credentials.announce, self._is_gathering)
            )
        self.adopt(connection)

    def adopt(self, connection: Connection) -> None:
        for old in self._connections:
            if (old.key, old.dialled) == (connection.key, connection.dialled):
                old.abort()
        self._connections.append(connection)
        connection.patience = PATIENCE
        connection.serve(self)
        seat, address = self._terms.seat_of(connection.key), connection.listens_at
        if seat is not None and address:
            self._note(seat, address, proven=connection.dialled)
        self._tell_own_address(connection)
        self.peer.link_up(connection)
        if self.rematch:
            self.rematch.link_up(connection)
        self.review()

    def on_message(self, connection: Connection, message: Record) -> None:
        if message["type"] == "post":
            if self.rematch:
                self.rematch.hear(connection, convert(message, Post))
        elif message["type"] not in ("enter", "do"):  # late ones, for the waiting room
            self.peer.receive(connection, message)
        if message["type"] == "card":
            self._learn_addresses(connection)
        self.review()

    def on_closed(self, connection: Connection) -> None:
        self._connections.remove(connection)
        if self._closed:
            return
        if connection.breach:
            self.peer.notices.dropped(connection, connection.breach)
        self.peer.link_down(connection)
        self.review()

    def start_afresh(self, ledger: Ledger) -> None:
        """Go on with another branch of the game, over new links."""
        chat, self.peer = self.peer.chat, self._new_peer(ledger)
        self.peer.chat = chat
        for connection in self._connections:
            connection.hang_up("starting afresh")

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._progressed.clear()
            await self._progressed.wait()

    async def close(self) -> None:
        peer, self.is_closing = self.peer, True
        self._progressed.set()
        if self.last_game:
            await asyncio.wait([self.last_game])
        await wait_at_most(LINGER_SECONDS, self.until(self._may_leave))
        self._closed = True
        if self._timer:
            self._timer.cancel()
        await self.dialler.close()
        await self._listener.leave(self)
        for neighbour in peer.neighbours:
            neighbour.feed(peer.ledger)
        partings = (each.close("the player has left") for each in self._connections)
        await asyncio.gather(self._discovery.close(), *partings)

    def review(self) -> None:
        """Update dialling, discovery and the beat timer after the peer's state has changed."""
        if self._closed:
            return
        self.on_progress()
        peer = self.peer
        if not peer.ledger.question:
            self._served |= peer.neighbours.level
        sought = peer.neighbours.others - self._served
        if self.rematch:
            self.rematch.review()
            if self.rematch.is_wanted_here:  # it is for those whose seats went to bots, too
                sought = frozenset(self._terms.stakes)
        keys = (self.credentials.me.key, *(each.key for each in self._connections))
        sought -= {self._terms.seat_of(key) for key in keys}
        self.dialler.seek(sought)
        if self.credentials.announce:
            self._discovery.search(bool(sought))
        is_live = self._connections or self._is_gathering or peer.notices.expects_all
        if is_live and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(BEAT_SECONDS, self._beat)
        self._progressed.set()

    def save_credentials(self) -> None:
        if self.credentials.game:  # or else there is no file to resume
            with contextlib.suppress(SaveError):  # the secret is on disk; addresses can be typed
                self.credentials.save()

    def _may_leave(self) -> bool:
        """False while a player lacks the game's end, or my resignation is about to be logged."""
        signer = self.peer.signer
        if signer.seat in signer.resigning:
            return not signer.is_writer and not signer.leaving
        if signer.seat is None or self.peer.ledger.question:
            return True
        return self.peer.neighbours.others <= self._served

    @property
    def _is_gathering(self) -> bool:
        return bool(self.rematch and self.rematch.is_on and not self.peer.ledger.question)

    def _new_peer(self, ledger: Ledger) -> Peer:
        return Peer(self.credentials.me, self.credentials.name, ledger, self.publish)

    def _beat(self) -> None:
        self._timer = None
        self.peer.beat()
        if self.rematch:
            self.rematch.beat()
        self.review()

    def _tell_own_address(self, connection: Connection) -> None:
        """Add this link's local address to my card, since others can reach me there too."""
        neighbours = self.peer.neighbours
        address = Address(
            self._listener.address.host or connection.near_host, self._listener.address.port
        )
        if can_share(address.host) and address not in neighbours.addresses:
            neighbours.addresses = (address, *neighbours.addresses)[:MAX_CARD_ADDRESSES]

    def _learn_addresses(self, source: Connection) -> None:
        is_here = is_loopback(source.far_host)  # another machine's loopback is not ours
        for card in self.peer.neighbours.cards:
            for address in card.addresses if card.seat != self.peer.signer.seat else ():
                if is_here or not is_loopback(address.host):
                    self._note(card.seat, address, proven=False)

    def _note(self, seat: int, address: Address, proven: bool) -> None:
        if self.credentials.note(seat, address, proven):
            self.save_credentials()

    def _follow_sightings(self) -> None:
        for sighting in self._discovery.sightings.values():
            if sighting.game == game_tag(self._terms.game):
                self.dialler.follow(sighting.address)

    def _tell_of_version(self, host: str, error: OtherVersion) -> None:
        """Only where a player is known to be, so that strangers can't fill the screen."""
        for seat, known in self.credentials.book.items():
            if seat in self.peer.neighbours.absent and any(host == each.host for each in known):
                name = self._terms.names[seat]
                self.peer.notices.once(f"No link to {name} at {host}: {error}.")
