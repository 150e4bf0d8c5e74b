"""The waiting room of a rematch, which may be anyone's and may move while people wait in it."""

import asyncio
import contextlib
from dataclasses import replace
from typing import Any

import msgspec

from engine import FoolError, Refusal
from fool_tui.lan.addresses import Address
from fool_tui.lan.errors import Unreachable
from fool_tui.lan.net.calling import connect
from fool_tui.lan.net.credentials import check_saving
from fool_tui.lan.net.handshake import NextGame
from fool_tui.lan.net.offers import Offer
from fool_tui.lan.peer_log import PeerLog
from fool_tui.lan.room.attendee import Attendee
from fool_tui.lan.room.hosting import HostRoom
from fool_tui.lan.room.joining import JoinedRoom
from fool_tui.table.chat import new_chat
from fool_tui.table.commands import ROOM_COMMANDS, Command, CommandType, Quit, Say
from fool_tui.table.game_place import GamePlace
from fool_tui.table.place import Place, Response
from fool_tui.table.roster import Roster
from fool_tui.table.tasks import spawn
from fool_tui.table.updates import Changed, Said, Stopped, Update
from fool_tui.table.views import RoomView

# A room that has just closed turns people away, until the news of that arrives.
_TRIES = 10
_RETRY_SECONDS = 0.3


async def ask_for_rematch(
    attendee: Attendee, log: PeerLog, place: GamePlace, change: bool
) -> Place[Any]:
    if log.mesh.offers.on_change:
        raise Refusal("you have asked for a rematch already")
    attendee = attendee.for_rematch()
    check_saving(attendee.save)
    room = RematchRoom(attendee, log, place, change)
    try:
        await room.settled.wait()
    except BaseException:
        await (room.game or room).close()
        raise
    return room.game or room


class RematchRoom(Place[RoomView]):
    """A proxy for the rematch's current room, which is our own or another player's.

    The last game's links stay up until the next begins, since that is how people find the room.
    """

    kinds = ROOM_COMMANDS

    def __init__(self, attendee: Attendee, log: PeerLog, place: GamePlace, change: bool) -> None:
        super().__init__()
        self._attendee, self._log, self._offers = attendee, log, log.mesh.offers
        self._seat = log.mesh.peer.ledger.terms.seat_of(log.mesh.credentials.me.key)
        self._person = place.person
        self._same = replace(
            Roster.rematch(place.table.recording).awaiting_people(), hints=place.table.hints
        )
        series = place.table.recording.next_in_series()
        self._next = NextGame(series.id, series.number, change and self._seat is not None)
        self._view = RoomView(commands={}, roster=self._same, about=place.view().about)
        self.chat = new_chat(place.chat)
        self.settled = asyncio.Event()
        self._room: HostRoom | JoinedRoom | None = None
        self._rank = 0
        self._news = asyncio.Event()
        self._closed = False
        log.keep()
        log.subscribe(self._hear_last_game)
        self._offers.on_change = self._news.set
        log.mesh.review()
        self._gathering = spawn(self._gather())

    def view(self) -> RoomView:
        return msgspec.structs.replace(self._view, commands=self._commands(), chat=(*self.chat,))

    def _refusal(self, kind: CommandType) -> str | None:
        if self._room:
            return self._room.view().refusal(kind)
        return None if kind in (Quit, Say) else "the waiting room isn't open yet"

    async def _carry_out(self, command: Command) -> Response:
        is_alone = isinstance(self._room, HostRoom) and len(self._room.room.members) == 1
        if isinstance(command, Say) and (is_alone or not self._room):
            self._log.say(self._person.says(command.text, ""))  # the others are at the old table
            return None
        return await self._room.do(command) if self._room else None

    async def close(self) -> None:
        if not self.game and not self._closed:
            self._closed = True
            self._gathering.cancel()
            await asyncio.wait([self._gathering])
            await self._leave_room()
            await self._leave_last_game()

    async def _gather(self) -> None:
        failures = 0
        while not self.game:
            self._news.clear()
            try:
                await self._find_room()
            except FoolError as error:
                if (failures := failures + 1) == _TRIES:
                    self.publish(Stopped(str(error)))
                    self.settled.set()
                    return
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                failures = 0
                self.settled.set()
                await self._news.wait()
        await self._leave_last_game()

    async def _find_room(self) -> None:
        if isinstance(self._room, JoinedRoom):
            if not self._room.problem:
                return
            await self._leave_room()
        while self._offers.moved_on:
            with contextlib.suppress(FoolError):
                await self._join(self._offers.moved_on.pop())
                return
        if (offer := self._offers.best) and self._yields_to(offer):
            try:
                await self._join(offer.address)
            except Unreachable:
                if self._seat is None:
                    raise
                # We are linked, so its owner can reach us: a firewall or a tunnel works one way.
                self._rank = offer.rank + 2 - offer.rank % 2
        if self._seat is not None and not self._room:
            self._host()

    def _yields_to(self, offer: Offer) -> bool:
        return not self._room or offer.claim > (self._rank, -(self._seat or 0))

    async def _join(self, address: Address) -> None:
        await self._leave_room()
        if self._seat is not None:
            self._offers.tell(None)
        sits = self._seat is not None or self._view.seat is not None
        self._enter(
            await JoinedRoom.enter(
                self._attendee, await connect(address), sits, self.chat, self._next
            )
        )

    def _host(self) -> None:
        """Open our own room, with the roster of the last room if there was one."""
        roster = self._view.roster.awaiting_people()
        room = HostRoom(self._attendee, roster, self.chat)
        room.room.chat = self.chat
        room.room.eager = not self._next.waits and roster == self._same
        self._enter(room)
        room.room.begin_if_ready()

    def _enter(self, room: HostRoom | JoinedRoom) -> None:
        self._room = room
        room.subscribe(self._hear)
        self._hear(Changed())

    async def _leave_room(self) -> None:
        if room := self._room:
            self._room = None
            room.unsubscribe(self._hear)
            if self._seat is not None:
                self._offers.tell(None)
            await (room.game or room).close()

    async def _leave_last_game(self) -> None:
        self._log.unsubscribe(self._hear_last_game)
        if not self.game:  # once it has begun, the offer leads latecomers to the game
            self._offers.withdraw()
        await self._log.close()

    def _hear(self, update: Update) -> None:
        if not (room := self._room) or self.game or self._closed:
            return
        if isinstance(update, Stopped):
            self._news.set()
            return
        self._view = view if (view := room.view()).roster.players else self._view
        if me := self._view.me:
            self._attendee.credentials.name = me.name
        if room.game:
            assert isinstance(room.game, GamePlace)
            self._sit_at(room.game)
        elif isinstance(room, HostRoom):
            # A room that is in use outranks one that a returning player has only just opened.
            self._rank |= len(room.room.members) > 1 or not room.room.eager
            self._offers.tell(self._rank)
        self.publish(update)

    def _sit_at(self, game: GamePlace) -> None:
        self.game, log = game, game.table.log
        assert isinstance(log, PeerLog)
        log.closing_before = self._gathering
        while self._unheard:
            log.publish(self._unheard.popleft())
        self.settled.set()
        self._news.set()

    def _hear_last_game(self, update: Update) -> None:
        """Pass on chat from the last game, where those who haven't asked yet still are."""
        if isinstance(update, Said) and isinstance(self.game, GamePlace):
            self.game.table.log.publish(update)
        elif isinstance(update, Said):
            self.chat.append(update)
            self.publish(update)
