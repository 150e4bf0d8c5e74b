"""A peer's listening port. Nobody gets past it without the code or a seat's key."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Callable
from typing import Protocol
from weakref import WeakValueDictionary

from engine import FoolError
from engine.setup import clean_name
from fool_tui.lan.addresses import Address
from fool_tui.lan.errors import LanError, OtherVersion
from fool_tui.lan.net.connection import Connection
from fool_tui.lan.net.credentials import Credentials
from fool_tui.lan.net.handshake import Admit, Caller, End, Greeting, Introduction, Welcome
from fool_tui.lan.net.port import Port

MAX_HANDSHAKES = 64
STEP_SECONDS = 5  # for each message of the handshake
QUEUE_SECONDS = 20  # for a turn to try a code
WRONG_CODE_SECONDS = 2
_TRIES_AT_ONCE = 4
_ANOTHER_GAME = "another game is played here"


class Acceptor(Protocol):
    """The waiting room or the game behind a listener."""

    credentials: Credentials
    game_id: bytes | None  # a waiting room has none

    def knows(self, key: bytes) -> bool:
        """Whether this key needs no code."""

    def vet(self, key: bytes, caller: Caller) -> None:
        """Raise LanError to refuse a caller, who has proved the code or a key by now."""

    def welcome(self, connection: Connection, is_new: bool) -> None:
        """One who `is_new` has no game yet."""


class Listener:
    """One port serves a whole evening, so a finished game and its rematch may both be behind it."""

    address: Address  # as bound; the host is empty for every interface
    _port: Port

    def __init__(self, code: str) -> None:
        self.acceptors: list[Acceptor] = []  # newcomers go to the last
        self.on_other_version: Callable[[str, OtherVersion], None] = lambda host, error: None
        self._code = code
        self._pending: dict[Connection, asyncio.Task[None]] = {}
        self._greeted: set[Connection] = set()
        self._tries = asyncio.Semaphore(_TRIES_AT_ONCE)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def open(self, *choices: Address) -> None:
        """Listen at the first of these that works."""
        self._port, self.address = await Port.open_any(choices, self._accept)

    async def leave(self, acceptor: Acceptor | None = None) -> None:
        """Stop serving one room or game, and close the port if no other is behind it."""
        self.acceptors = [each for each in self.acceptors if each is not acceptor]
        if self.acceptors:
            return
        self._port.close()
        tasks = list(self._pending.values())
        for connection, task in list(self._pending.items()):
            connection.abort()
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _accept(self, caller: socket.socket) -> None:
        connection = Connection(*await asyncio.open_connection(sock=caller))
        if self._port.closed:
            connection.abort()
            return
        if len(self._pending) >= MAX_HANDSHAKES:
            # Drop the oldest silent caller, so that idle connections can't keep a player out.
            idler = min(self._pending, key=self._greeted.__contains__)
            idler.abort()
            self._pending.pop(idler).cancel()
        self._pending[connection] = asyncio.create_task(self._answer(connection))

    async def _answer(self, connection: Connection) -> None:
        try:
            hello = await asyncio.wait_for(connection.expect(Greeting), STEP_SECONDS)
            self._greeted.add(connection)
            await self._shake_hands(connection, hello)
        except FoolError as error:
            self._greeted.discard(connection)
            if isinstance(error, OtherVersion):
                self.on_other_version(connection.far_host, error)
            await connection.turn_away(error)
        except TimeoutError:
            connection.abort()
        finally:
            self._pending.pop(connection, None)
            self._greeted.discard(connection)

    async def _shake_hands(self, connection: Connection, hello: Greeting) -> None:
        by_code = hello.opening.pake is not None
        is_known = hello.game and self._acceptor_for(hello).knows(hello.opening.key)
        if not (is_known or by_code):
            raise LanError(_ANOTHER_GAME)
        async with self._turn(connection) if by_code else contextlib.nullcontext():
            me = self._acceptor_for(hello).credentials.me
            end = End(me, self._code if by_code else None, calling=False)
            keys = end.agree(hello, end.opening)
            connection.send(Welcome(end.opening, end.signature()))
            connection.wire.seal(*keys)
            introduction = await asyncio.wait_for(connection.expect(Introduction), STEP_SECONDS)
            end.check(hello.opening.key, introduction.signature)
        caller = introduction.caller
        clean_name(caller.name)
        acceptor = self._acceptor_for(hello)  # a room may have become a game meanwhile
        if acceptor.credentials.me is not me:
            raise LanError("a waiting room has just opened or closed there; try again")
        if hello.opening.key == me.key:
            raise LanError(_ANOTHER_GAME)
        acceptor.vet(hello.opening.key, caller)
        connection.send(Admit())
        connection.key, connection.name = hello.opening.key, caller.name
        connection.listens_at = Address(connection.far_host, caller.port) if caller.port else None
        acceptor.welcome(connection, is_new=hello.game is None)

    def _acceptor_for(self, hello: Greeting) -> Acceptor:
        if not self.acceptors:
            raise LanError("this player is still in a waiting room; join at its opener's address")
        for acceptor in reversed(self.acceptors):
            if hello.game in (None, acceptor.game_id):
                return acceptor
        raise LanError(_ANOTHER_GAME)

    @contextlib.asynccontextmanager
    async def _turn(self, connection: Connection) -> AsyncIterator[None]:
        """One try at a time for an address, a few for all, and a pause after each that fails."""
        lock = self._turns.setdefault(connection.far_host, asyncio.Lock())
        with contextlib.ExitStack() as turn:
            try:
                async with asyncio.timeout(QUEUE_SECONDS):
                    for limit in (lock, self._tries):
                        await limit.acquire()
                        turn.callback(limit.release)
            except TimeoutError:
                raise LanError("too many wrong codes were tried here; try again soon") from None
            try:
                yield
            except BaseException:
                # By a timer, so that neither hanging up nor being pushed out cuts the pause short.
                asyncio.get_running_loop().call_later(WRONG_CODE_SECONDS, turn.pop_all().close)
                raise
