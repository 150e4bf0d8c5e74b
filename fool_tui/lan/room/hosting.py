"""The opener's waiting room. Once the game has begun, the opener is a peer like any other."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path

from engine import Board, FoolError, HouseRules, Player, Refusal, Setup, SetupError
from engine.setup import MAX_PLAYERS, MIN_PLAYERS
from engine.text import fold_name
from fool_tui.budget import Budget
from fool_tui.lan.addresses import DEFAULT_PORT, Address
from fool_tui.lan.errors import LanError
from fool_tui.lan.log.dice import share_of
from fool_tui.lan.log.terms import Stake, lan_header
from fool_tui.lan.net.codes import clean_code, new_code
from fool_tui.lan.net.connection import Connection
from fool_tui.lan.net.credentials import Credentials, check_saving
from fool_tui.lan.net.discovery import Discovery
from fool_tui.lan.net.handshake import Caller
from fool_tui.lan.net.invitation import invitation
from fool_tui.lan.net.listener import Listener
from fool_tui.lan.peer.chat import (
    HEARING_RATE,
    SPEAKING_RATE,
    clean_line,
    keep_line,
    pace_speech,
    watcher_label,
)
from fool_tui.lan.peer.presence import MAX_WATCHERS
from fool_tui.lan.room.messages import newcomer, pack_room
from fool_tui.lan.table import LanTable
from fool_tui.storage.frames import Record
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import need, pack_header
from fool_tui.table.room import Room
from fool_tui.table.seating import bot_name
from fool_tui.table.updates import Changed, Notice, Said


@dataclass
class Joiner:
    caller: Caller
    seat: int | None  # None for a spectator
    budget: Budget = field(default_factory=lambda: Budget(*HEARING_RATE))


class HostRoom(Room):
    def __init__(
        self, credentials: Credentials, listener: Listener, seats: int, save: Path | None
    ) -> None:
        super().__init__()
        self.is_opener, self.my_seat = True, 0
        self.players = [newcomer(credentials.name, []), *[None] * (seats - 1)]
        self.credentials = credentials
        self._listener, self._save = listener, save
        self._guests: dict[Connection, Joiner] = {}
        self._speaking = Budget(*SPEAKING_RATE)
        self._discovery = Discovery(listener.address.host, self._show)
        listener.acceptor = self
        self._show()

    @classmethod
    async def open(
        cls,
        name: str,
        seats: int,
        *,
        listen: Address | None = None,
        code: str | None = None,
        announce: bool = True,
        save: Path | None = None,
    ) -> "HostRoom":
        """With no `listen`, on every interface, and on another port if the usual one is taken."""
        if not MIN_PLAYERS <= seats <= MAX_PLAYERS:
            raise SetupError(f"a game takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {seats}")
        credentials = Credentials(
            Player(name).name, new_code() if code is None else clean_code(code)
        )
        check_saving(save)
        listener = Listener(credentials.me, credentials.code)
        await listener.open(*([listen] if listen else [Address("", DEFAULT_PORT), Address("", 0)]))
        credentials.listen, credentials.announce = listener.address, announce
        return cls(credentials, listener, seats, save)

    def set_me(self, name: str, pawn: str) -> None:
        self._rename(0, name, pawn)

    def set_bot(self, seat: int, level: str | None) -> None:
        self._check_open()
        old = self.players[seat]
        if old and not old.bot:
            raise Refusal(f"{old.name} sits there")
        others = [player for player in self.players if player and player is not old]
        name = old.name if old else bot_name(player.name for player in others)
        self.players[seat] = newcomer(name, others, level) if level else None
        self._show()

    def set_game(self, board: Board, rules: HouseRules, hints: bool) -> None:
        self._check_open()
        self.board, self.rules, self.hints = board, rules, hints
        self._show()

    def say(self, text: str) -> None:
        self._check_open()
        line = Said(self.credentials.name, clean_line(text))
        pace_speech(self._speaking)
        self._repeat(line)

    def begin(self) -> None:
        self._check_open()
        seated = [seat for seat, player in enumerate(self.players) if player]
        if len(seated) < MIN_PLAYERS:
            raise Refusal("a game takes two; wait for a player, or seat a bot")
        me = self.credentials.me
        stakes = {0: Stake(me.key, share_of(me, b"", 0))}
        for guest in self._guests.values():
            if guest.seat is not None and guest.caller.commitment:
                stakes[seated.index(guest.seat)] = Stake(guest.caller.key, guest.caller.commitment)
        setup = Setup(list(filter(None, self.players)), self.board, self.rules)
        recording = Recording(pack_header(lan_header(setup, stakes, self.hints)))
        file = self.credentials.start_file(recording, self._save)
        self.table = table = LanTable.begin(file, self.credentials, self._listener, self._discovery)
        table.chat.extend(self.chat)
        for connection, guest in self._guests.items():
            table.mesh.welcome(connection, guest.caller)
        self._guests.clear()
        self.publish(Changed())

    async def close(self) -> None:
        await self._listener.close()
        guests, self._guests = list(self._guests), {}
        for connection in guests:
            connection.hang_up(f"{self.credentials.name} has closed the waiting room")
        await asyncio.gather(self._discovery.close(), *(each.closed() for each in guests))

    def knows(self, caller: Caller) -> bool:
        return False

    def vet(self, caller: Caller) -> None:
        keys = [self.credentials.me.key, *(guest.caller.key for guest in self._guests.values())]
        if caller.game or caller.key in keys:
            raise LanError("another game is played here")
        if caller.commitment and all(self.players):
            raise LanError("the table is full; you can look on with --watch")
        watchers = sum(guest.seat is None for guest in self._guests.values())
        if not caller.commitment and watchers >= MAX_WATCHERS:
            raise LanError(f"this game has its limit of {MAX_WATCHERS} spectators")

    def welcome(self, connection: Connection, caller: Caller) -> None:
        seat = self.players.index(None) if caller.commitment else None
        self._guests[connection] = guest = Joiner(caller, seat)
        if seat is not None:
            self.players[seat] = newcomer(caller.name, self.players)
        connection.serve(self)
        self._show()
        if seat is not None and (name := self._name_of(guest)) != caller.name:
            connection.send({"type": "notice", "text": f"That name is taken, so you are {name}."})
        self._spread(f"{self._name_of(guest)} has joined.", but=connection)

    def on_message(self, connection: Connection, message: Record) -> None:
        if not (guest := self._guests.get(connection)):
            return
        if not guest.budget.spend():
            connection.hang_up("you sent too much at once")
            return
        try:
            if message["type"] == "say":
                self._repeat(Said(self._name_of(guest), clean_line(message.get("text"))))
            elif message["type"] == "me" and guest.seat is not None:
                self._rename(guest.seat, need(message, "name", str), need(message, "pawn", str))
        except FoolError as error:
            connection.send({"type": "notice", "text": f"That can't be: {error}."})
            connection.send(pack_room(self, guest.seat))

    def on_closed(self, connection: Connection) -> None:
        if guest := self._guests.pop(connection, None):
            name = self._name_of(guest)
            if guest.seat is not None:
                self.players[guest.seat] = None
            self._spread(f"{name} has left.")
            self._show()

    def _check_open(self) -> None:
        if self.table:
            raise Refusal("the game has begun")

    def _name_of(self, guest: Joiner) -> str:
        player = None if guest.seat is None else self.players[guest.seat]
        return player.name if player else watcher_label(guest.caller.name)

    def _rename(self, seat: int, name: str, pawn: str) -> None:
        self._check_open()
        old = self.players[seat]
        player = Player(name, pawn=pawn or (old.pawn if old else ""))
        for other in self.players:
            if other and other is not old and fold_name(other.name) == fold_name(player.name):
                raise Refusal(f"another player is named {other.name}")
            if other and other is not old and other.pawn == player.pawn:
                raise Refusal(f"{other.name} has the {other.pawn}")
        self.players[seat] = player
        if seat == self.my_seat:
            self.credentials.name = player.name
        self._show()

    def _repeat(self, line: Said) -> None:
        keep_line(self.chat, line)
        for connection in self._guests:
            connection.send({"type": "said", **line._asdict()})
        self.publish(line)

    def _spread(self, text: str, but: Connection | None = None) -> None:
        for connection in self._guests.keys() - {but}:
            connection.send({"type": "notice", "text": text})
        self.publish(Notice(text))

    def _show(self) -> None:
        credentials, discovery = self.credentials, self._discovery
        if credentials.announce:
            discovery.announce(
                credentials.listen.port, credentials.name, free=self.players.count(None)
            )
        self.invitation = invitation(credentials.listen, credentials.code)
        if credentials.announce and discovery.problem:
            self.invitation.append(("Discovery", f"off, as {discovery.problem}; type the address"))
        for connection, guest in self._guests.items():
            connection.send(pack_room(self, guest.seat))
        self.publish(Changed())
