"""Dialling the players to whom there is no link, wherever they may be, until there is one."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import chain, repeat

from fool_tui.lan.addresses import Address
from fool_tui.lan.errors import LanError, OtherVersion
from fool_tui.lan.log.terms import Terms
from fool_tui.lan.net.calling import connect, introduce
from fool_tui.lan.net.connection import Connection
from fool_tui.lan.net.credentials import ADDRESSES_KEPT, Credentials
from fool_tui.lan.net.handshake import Caller

_PAUSES = (0.1, 0.2, 0.4)
RETRY_SECONDS = 1.0
# The earlier seat of a pair gives the later this long to dial, so that one link is made, not two.
_COURTESY_SECONDS = 0.5


class Dialler:
    def __init__(
        self,
        credentials: Credentials,
        terms: Terms,
        on_link: Callable[[Connection], None],
        on_other_version: Callable[[str, OtherVersion], None],
    ) -> None:
        self._on_other_version = on_other_version
        self._credentials, self._terms, self._on_link = credentials, terms, on_link
        self._mine = terms.seat_of(credentials.me.key)
        self._sought: set[int] = set()
        self._claimed: dict[int, Connection] = {}
        self._leads: dict[Address, Callable[[str], None] | None] = {}  # typed or announced
        self._tasks: dict[Address, asyncio.Task[None]] = {}

    def seek(self, seats: Iterable[int]) -> None:
        """From now on, dial for these seats and no others."""
        self._sought = set(seats)
        for address in self._addresses() - self._tasks.keys():
            self._tasks[address] = asyncio.create_task(self._keep_dialling(address))

    def follow(self, address: Address, on_failure: Callable[[str], None] | None = None) -> None:
        """Try an address at which any of the players may be."""
        self._leads[address] = on_failure
        while len(self._leads) > 4 * ADDRESSES_KEPT:
            del self._leads[next(iter(self._leads))]
        self.seek(self._sought)

    async def close(self) -> None:
        self._sought = set()
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _addresses(self) -> set[Address]:
        known = {
            address for seat in self._sought for address in self._credentials.book.get(seat, ())
        }
        return known | self._leads.keys() if self._sought else set()

    async def _keep_dialling(self, address: Address) -> None:
        seats = [seat for seat, known in self._credentials.book.items() if address in known]
        try:
            if self._mine is not None and all(self._mine < seat for seat in seats):
                await asyncio.sleep(_COURTESY_SECONDS)
            for pause in chain(_PAUSES, repeat(RETRY_SECONDS)):
                if address not in self._addresses():
                    return
                # A peer that hangs up at once mustn't be dialled in a tight loop.
                await asyncio.sleep(RETRY_SECONDS if await self._dial(address) else pause)
        finally:
            del self._tasks[address]

    async def _dial(self, address: Address) -> bool:
        credentials, connection = self._credentials, None
        me, caller = credentials.me, Caller(credentials.name, credentials.listen.port)
        try:
            connection = await connect(address)
            code = credentials.code if self._mine is None else None
            await introduce(connection, me, caller, code, self._terms.game, self._claim)
        except LanError as error:
            if isinstance(error.__cause__, OtherVersion):
                self._on_other_version(address.host, error.__cause__)
            if on_failure := self._leads.get(address):
                self._leads[address] = None
                on_failure(str(error))
            return False
        finally:
            self._claimed = {s: each for s, each in self._claimed.items() if each is not connection}
        self._on_link(connection)
        return True

    def _claim(self, connection: Connection) -> None:
        """Raise LanError unless this player is sought, and no other call is reaching them."""
        seat = self._terms.seat_of(connection.key)
        if seat is None or seat == self._mine:
            raise LanError("no other player of this game is there")
        if (address := connection.listens_at) in self._leads:
            del self._leads[address]
            self._credentials.note(seat, address, proven=True)
        if seat not in self._sought or self._claimed.setdefault(seat, connection) is not connection:
            raise LanError("that player is connected already")
