"""Who wants a rematch, and whose waiting room it gathers in.

Whoever asks and knows of no room opens one. If two are open, the one with the lower claim closes
and its people join the other, so those who ask at once end up together.
"""

from collections.abc import Callable
from typing import NamedTuple

from fool_tui.lan.addresses import Address
from fool_tui.lan.log.terms import Terms
from fool_tui.lan.net.connection import Connection
from fool_tui.storage.frames import Record
from fool_tui.storage.records import Count, convert


class Offer(NamedTuple):
    """A player's waiting room for the next game."""

    rank: int
    seat: int
    address: Address

    @property
    def claim(self) -> tuple[int, int]:
        """The higher rank holds, and then the earlier seat."""
        return self.rank, -self.seat


class Offers:
    """The players' offers. They are never passed on, so a room is at its sender's address."""

    def __init__(self, terms: Terms, links: list[Connection]) -> None:
        self.on_change: Callable[[], None] | None = None  # set while I want a rematch
        self.wishes: set[int] = set()  # the seats that have asked
        self.moved_on: list[Address] = []  # where a player is in another game by now
        self._terms, self._links = terms, links
        self._rooms: dict[Connection, Offer] = {}
        self._mine: Record | None = None
        self._noted: set[Address] = set()

    @property
    def best(self) -> Offer | None:
        return max(self._rooms.values(), key=lambda offer: offer.claim, default=None)

    def tell(self, rank: int | None) -> None:
        """Say that I want a rematch, and the rank of my room if I have one."""
        if self._mine != (message := {"type": "rematch", "rank": rank}):
            self._mine = message
            for connection in self._links:
                connection.send(message)

    def withdraw(self) -> None:
        if self._mine:
            self.tell(None)
        self.on_change = self._mine = None
        self._noted.clear()

    def link_up(self, connection: Connection) -> None:
        if self._mine:
            connection.send(self._mine)

    def link_down(self, connection: Connection) -> None:
        if self._rooms.pop(connection, None):
            self._changed()

    def hear(self, connection: Connection, message: Record) -> None:
        if (seat := self._terms.seat_of(connection.key)) is None:
            return
        self.wishes.add(seat)
        self._rooms.pop(connection, None)
        if message.get("rank") is not None and (address := connection.listens_at):
            self._rooms[connection] = Offer(convert(message["rank"], Count), seat, address)
        self._changed()

    def note_other_game(self, address: Address) -> None:
        """Note an address with another game, which may be the rematch. Each is tried once."""
        if self.on_change and address not in self._noted:
            self._noted.add(address)
            self.moved_on.append(address)
            self._changed()

    def _changed(self) -> None:
        if self.on_change:
            self.on_change()
