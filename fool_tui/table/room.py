"""A waiting room, where a new game, an invitation or a rematch gathers its players.

A seat may be kept for someone, who is awaited until they accept by sitting down. The room is the
same everywhere. A subclass says what proves that a seat is someone's, and how the game is made.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any, Generic, TypeVar

from engine import Board, FoolError, Player, Refusal
from engine.setup import DEFAULT_LEVEL, MIN_PLAYERS
from fool_tui.storage.boards import known_boards
from fool_tui.table import commands as c
from fool_tui.table.chat import Person, new_chat, watcher_label
from fool_tui.table.clock import EVENING_CLOCKS
from fool_tui.table.place import Place, Response
from fool_tui.table.roster import Roster, seat_named
from fool_tui.table.terms import choices, with_setting
from fool_tui.table.updates import Changed, Done, Notice, Publisher, Said, Shared, Update
from fool_tui.table.views import GameView, RoomView
from fool_tui.words.phrases import listed

C = TypeVar("C")  # a claim: what shows that a kept seat is someone's

_ONLY_SOME: dict[c.CommandType, str] = {
    c.Invite: "only a server takes invitations by name",
    c.Share: "browsers can join only a party, or a server that was started with --web",
}


class Room(Publisher, ABC, Generic[C]):
    """What the members share. It publishes Changed and Said."""

    clocks: tuple[int, ...] = EVENING_CLOCKS  # those that a form offers
    switches: tuple[str, ...] = ("hints",)  # the roster's fields that can be set on or off

    def __init__(self, roster: Roster, chat: Iterable[Said] = ()) -> None:
        super().__init__()
        self.roster, self.chat = roster, new_chat(chat)
        self.lines_said = 0
        self.members: list[Member] = []
        self.kept: dict[int, C] = {}
        self.unseated: list[C] = []  # those whose seats the opener has freed
        self.beginning = False
        self.eager = False  # whether it begins by itself once all who are awaited are here

    @abstractmethod
    def launch(self) -> None:
        """Make the game, and then call `began` or `failed`. It may raise FoolError instead."""

    @abstractmethod
    def claim_of(self, person: Person) -> C: ...

    @abstractmethod
    def holds(self, person: Person, claim: C) -> bool: ...

    @property
    def needs_presence(self) -> bool:
        """Whether someone who leaves is awaited again, so that it won't begin without them."""
        return True

    @property
    def outlasts_leaving(self) -> bool:
        """Whether it stays open for those with kept seats when all have left."""
        return False

    def keeps_seat_of(self, person: Person) -> bool:
        """Whether a newcomer's seat is kept. Between games, a dropped line costs no seat."""
        return self.roster.series is not None

    def links(self) -> tuple[str, ...]:
        return ()

    async def share(self, person: Person, renew: bool) -> tuple[str, ...]:
        """The links, made or replaced. It is asked only of a room that allows `Share`."""
        raise NotImplementedError

    def about(self) -> list[tuple[str, str]]:
        return []

    def boards(self) -> list[Board]:
        return list(known_boards().values())

    def refusal(self, kind: c.CommandType) -> str | None:
        """Why this room can't carry out a command that its member may give."""
        return _ONLY_SOME.get(kind)

    async def invite(self, person: Person, name: str) -> None:
        """It is asked only of a room that allows `Invite`."""
        raise NotImplementedError

    async def save(self, roster: Roster) -> None:
        """Store a change before it is made, if this room outlasts a restart. Raises FoolError."""

    def check_name(self, person: Person, name: str) -> None:
        """Raise Refusal if the person may not go by this name."""

    def owns(self, person: Person, name: str) -> bool:
        """Whether the person is known to be the one who played under this name before."""
        return False

    def tell_elsewhere(self, seat: int, text: str) -> None:
        """Tell someone with a kept seat who is not in the room, if they can be reached."""

    @property
    def opener(self) -> "Member | None":
        """Of those who are seated, the one who came first."""
        return next((member for member in self.members if member.seat is not None), None)

    def member_in(self, seat: int) -> "Member | None":
        return next((member for member in self.members if member.seat == seat), None)

    def kept_seat(self, person: Person) -> int | None:
        return next((seat for seat, claim in self.kept.items() if self.holds(person, claim)), None)

    def claims(self) -> dict[int, C]:
        """The claim of each seated or invited person, by seat in this room."""
        seated = {m.seat: self.claim_of(m.person) for m in self.members if m.seat is not None}
        return seated | self.kept

    def seats(self) -> dict["Member", int]:
        """The seat that each seated member will have in the game."""
        return {m: self.roster.seat_in_game(m.seat) for m in self.members if m.seat is not None}

    def title(self, seat: int) -> str:
        """How a notice names this room to the person in a seat."""
        others = listed([player.name for player in self.roster.without(seat).seated])
        return f"the {'rematch' if self.roster.series else 'game'} with {others}"

    def keep_for_rematch(self, claims: Mapping[int, C]) -> None:
        """Keep the seats of a rematch's roster, for the claims by seat of the game before.

        Nobody could accept a seat that has no claim, so it is open, and the opener starts.
        """
        roster = self.roster.awaiting_people()
        self.kept = {(seat - 1) % len(roster.seated): claim for seat, claim in claims.items()}
        unclaimed = roster.awaited - self.kept.keys()
        self.roster, self.eager = reduce(Roster.without, unclaimed, roster), not unclaimed

    def seat_refusal(self, person: Person) -> str | None:
        if self.kept_seat(person) is not None:
            return None
        if any(self.holds(person, claim) for claim in self.unseated):
            return "the opener has freed your seat"
        return "every seat is taken" if self.roster.is_full else None

    def begin(self) -> None:
        """Start with those who are here."""
        roster = reduce(Roster.without, self.roster.awaited, self.roster)
        if len(roster.seated) < MIN_PLAYERS:
            raise Refusal("a game takes two; wait for a player, or seat a bot")
        before, kept = self.roster, dict(self.kept)
        self.beginning, self.eager = True, False
        if before.awaited:
            self.change(roster)
        try:
            self.launch()
        except FoolError:
            self.beginning, self.kept = False, kept
            self.change(before)
            raise

    def begin_if_ready(self) -> None:
        is_whole = not self.roster.awaited and len(self.roster.seated) >= MIN_PLAYERS
        if self.eager and is_whole:
            try:
                self.begin()
            except FoolError as error:
                self.tell(Notice(f"The game can't begin: {error}."))

    def began(self, place_for: Callable[["Member"], Place[GameView] | None]) -> None:
        for member in self.members:
            member.game = place_for(member)
        self.change(self.roster)
        self.members.clear()

    def failed(self, text: str) -> None:
        self.beginning = False
        self.tell(Notice(text))
        self.change(self.roster)

    def change(self, roster: Roster) -> None:
        for seat in [seat for seat in self.kept if seat not in roster.people]:
            self.tell_elsewhere(seat, f"Your seat in {self.title(seat)} is no longer kept.")
            del self.kept[seat]
        self.roster = roster
        self.tell(Changed())
        self.publish(Changed())

    def ask_again(self) -> None:
        """After a change to the game, ask those who accepted and left to accept again."""
        away = {seat for seat in self.kept.keys() - self.roster.awaited if not self.member_in(seat)}
        for seat in away:
            self.tell_elsewhere(seat, f"Something has changed in {self.title(seat)}; accept again.")
        if away:
            self.change(self.roster.awaiting(away))

    def tell(self, update: Update, but: "Member | None" = None) -> None:
        for member in list(self.members):
            if member is not but:
                member.hear(update)


class Member(Place[RoomView]):
    """One person's place in a room. One who asks to `sit` and can't is told why, and watches."""

    kinds = c.ROOM_COMMANDS

    def __init__(self, room: Room[Any], person: Person, sit: bool) -> None:
        super().__init__()
        if room.beginning:
            raise Refusal("that game is beginning")
        self.room, self.person = room, person
        self.seat: int | None = None
        self._boards = {board.name: board for board in (*room.boards(), room.roster.board)}
        reason = room.seat_refusal(person) if sit else None
        if reason and room.kept_seat(person) is not None:
            raise Refusal(reason)
        roster = self._take_seat() if sit and not reason else room.roster
        # A watcher hears only what is said while the players know of them.
        is_opening = not room.members and not room.outlasts_leaving
        self._chat = new_chat(room.chat if self.seat is not None or is_opening else ())
        room.members.append(self)
        room.change(roster)
        room.tell(Notice(f"{self.name} has joined."), but=self)
        if reason:
            self.publish(Notice(f"You can't sit down: {reason}."))

    @property
    def name(self) -> str:
        if self.seat is not None and (me := self.room.roster.players[self.seat]):
            return me.name
        return self.person.name if self is self.room.opener else watcher_label(self.person.name)

    def view(self) -> RoomView:
        room, arranges = self.room, self is self.room.opener
        taken = frozenset(seat for seat, player in enumerate(room.roster.players) if player)
        watching = (m for m in room.members if m.seat is None and m is not room.opener)
        return RoomView(
            commands=self._commands(),
            chat=tuple(self._chat),
            links=room.links() if arranges else (),
            roster=room.roster,
            seat=self.seat,
            keeps_seat=self.seat in room.kept and room.outlasts_leaving,
            freeable=taken - {self.seat} if arranges else frozenset(),
            watchers=tuple(member.person.name for member in watching),
            about=tuple(room.about()),
            boards=tuple(self._boards.values()) if arranges else (),
            clocks=room.clocks,
            switches=room.switches,
        )

    def hear(self, update: Update) -> None:
        if isinstance(update, Said):
            self._chat.append(update)
        self.publish(update)

    def leave(self) -> None:
        room, seat = self.room, self.seat
        if self not in room.members:
            return
        room.members.remove(self)
        room.tell(Notice(f"{self.name} has left."))
        if seat is None or room.beginning:
            room.change(room.roster)
        elif seat not in room.kept:
            room.change(room.roster.without(seat))
        else:
            room.change(room.roster.awaiting([seat] if room.needs_presence else []))
        if seat is not None and not room.opener and room.roster.awaited:
            room.eager = True  # nobody is left to start it

    async def close(self) -> None:
        self.leave()

    def _refusal(self, kind: c.CommandType) -> str | None:
        room, arranges = self.room, self is self.room.opener
        match kind:
            case c.Quit:
                return None
            case _ if room.beginning:
                return "the game has begun" if self.game else "that game is beginning"
            case c.Rename if self.seat is None:
                return "you are watching, and have no seat"
            case c.Sit if self.seat is not None:
                return "you have a seat already"
            case c.Sit:
                return room.seat_refusal(self.person)
            case c.AddBot | c.Free | c.Invite | c.Set | c.Start | c.Share if not arranges:
                return room.refusal(kind) or "that is for the one who opened the table"
        return room.refusal(kind)

    async def _carry_out(self, command: c.Command) -> Response:
        room = self.room
        match command:
            case c.Say(text=text):
                room.chat.append(said := self.person.says(text, self.name))
                room.lines_said += 1
                room.tell(said)
                room.publish(said)
            case c.Rename(name=name, pawn=pawn):
                await self._rename(Player(name).name, pawn)
            case c.Sit():
                if (kept := room.kept_seat(self.person)) is not None:
                    await room.save(room.roster.accepted(kept))
                    self._require(c.Sit)
                room.change(self._take_seat())
                room.tell(Notice(f"{self.name} has sat down."), but=self)
                room.begin_if_ready()
            case c.AddBot(level=level, seat=seat):
                seat = room.roster.open_seat() if seat is None else seat
                await self._arrange(lambda now: now.with_bot(seat, level.lower() or DEFAULT_LEVEL))
            case c.Free(player=name):
                await self._free(name)
            case c.Invite(player=name):
                await room.invite(self.person, name)
            case c.Set(setting=""):
                return Done(choices(self.view()))
            case c.Set(setting=setting):
                await self._arrange(lambda _: with_setting(self.view(), setting))
                return Done(f"That is set: {setting}.")
            case c.Share():
                return Shared((await room.share(self.person, command.renews))[0])
            case c.Start():
                room.begin()
        return None

    def _take_seat(self) -> Roster:
        """The roster with this person in their kept seat, or else in the first open one."""
        room, name = self.room, self.person.name
        if (kept := room.kept_seat(self.person)) is not None:
            if earlier := room.member_in(kept):  # a connection that may have dropped unnoticed
                earlier.seat = None
                earlier.publish(Notice("You have sat down on another connection."))
            self.seat = kept
            return room.roster.accepted(kept)
        self.seat = seat = room.roster.open_seat()
        roster = room.roster.with_newcomer(seat, name, returns=room.owns(self.person, name))
        if (me := roster.players[seat]) and me.name != name:
            self.publish(Notice(f"That name is taken, so you are {me.name}."))
        if room.keeps_seat_of(self.person):
            room.kept[seat] = room.claim_of(self.person)
        return roster

    async def _edit(self, edit: Callable[[Roster], Roster]) -> None:
        """The edit is made afresh once it is stored, since people may come and go meanwhile."""
        await self.room.save(edit(self.room.roster))
        self._require(c.Say)  # which is closed once the game begins
        self.room.change(edit(self.room.roster))

    async def _rename(self, name: str, pawn: str) -> None:
        before, seat = self.name, self.seat or 0
        if name != before:
            self.room.check_name(self.person, name)
        await self._edit(lambda roster: roster.renamed(seat, name, pawn))
        if name != before:
            self.room.tell(Notice(f"{before} is now called {name}."), but=self)

    async def _arrange(self, edit: Callable[[Roster], Roster]) -> None:
        room = self.room
        if edit(room.roster) != room.roster:
            await self._edit(edit)
            room.eager = False  # the others should see what has changed before it begins
            room.ask_again()

    async def _free(self, name: str) -> None:
        room = self.room
        names = [player.name if player else None for player in room.roster.players]
        if (seat := seat_named(names, name)) == self.seat:
            raise Refusal("to give up your own seat, leave the table")
        await room.save(room.roster.without(seat))
        self._require(c.Free)
        if member := room.member_in(seat):
            member.seat = None
            room.unseated.append(room.claim_of(member.person))
            member.publish(Notice(f"{self.name} has freed your seat, so you are watching."))
        if seat in room.roster.people:
            room.tell(Notice(f"{self.name} has freed {names[seat]}'s seat."), but=member)
        room.eager = False
        room.change(room.roster.without(seat))
