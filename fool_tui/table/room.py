"""A waiting room, where a LAN game or a server's table gathers its players."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from engine import Board, FoolError, Player, Refusal
from engine.setup import MIN_PLAYERS
from fool_tui.table.actions import Controls
from fool_tui.table.chat import Person, new_chat, watcher_label
from fool_tui.table.place import Place
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Changed, Notice, Publisher, Update


class RoomPlace(Controls):
    """One terminal's view of a room. When the game begins, `game` is set and Changed published."""

    def __init__(self) -> None:
        super().__init__()
        self.roster = Roster(())
        self.my_seat: int | None = None
        self.is_opener = False  # the opener arranges bots, board and rules, and starts the game
        self.invitation: list[tuple[str, str]] = []  # what to tell friends, such as a code
        self.chat = new_chat()
        self.game: Place | None = None
        self.boards: list[Board] | None = None  # a server's, in place of this machine's

    @property
    def me(self) -> Player | None:
        return None if self.my_seat is None else self.roster.players[self.my_seat]

    @property
    def keeps_seat(self) -> bool:
        """Whether this person's seat stays theirs if they leave."""
        return False

    def refusal(self, action: str) -> str | None:
        match action:
            case "quit":
                return None
            case _ if self.game:
                return "the game has begun"
            case "name" if self.my_seat is None:
                return "you are watching, and have no seat"
            case "sit" if self.my_seat is not None:
                return "you have a seat already"
            case "sit" if self.roster.is_full:
                return "every seat is taken"
            case "invite":
                return "only a server takes invitations by name"
            case "add_bot" | "free" | "set" | "start" if not self.is_opener:
                return "that is for the one who opened the table"
            case "say" | "name" | "sit" | "add_bot" | "free" | "set" | "start":
                return None
        return "that must wait until the game has begun"

    @abstractmethod
    def set_me(self, name: str, pawn: str) -> None:
        """Ask for another name or pawn."""

    def sit(self) -> None:
        """Stop watching, and take an open seat."""
        self.require("sit")

    def arrange(self, roster: Roster) -> None:
        """Take the bots and the game from this roster, and free the kept seats that it lacks."""
        self.require("add_bot")

    def may_free(self, seat: int) -> bool:
        player = self.roster.players[seat]
        return self.can("free") and bool(player and (player.bot or seat in self.roster.awaited))

    def free(self, seat: int) -> None:
        self.require("free")
        if (player := self.roster.players[seat]) and not self.may_free(seat):
            raise Refusal(f"{player.name} sits there")
        self.arrange(self.roster.without(seat))

    def invite(self, name: str) -> None:
        """Keep a seat for someone, whether they are here or not."""
        self.require("invite")

    def begin(self) -> None:
        """Start with those who are seated."""
        self.require("start")


class Room(Publisher):
    """What the members share. `launch` makes the table, and then calls `began` or `failed`."""

    def __init__(self, roster: Roster, launch: Callable[["Room"], None]) -> None:
        super().__init__()
        self.roster, self.launch = roster, launch
        self.members: list[Member] = []
        self.chat = new_chat()
        self.beginning = False
        self.eager = False  # whether it begins by itself once all who are awaited are here

    @property
    def opener(self) -> "Member | None":
        """The one who has been seated longest."""
        return next((member for member in self.members if member.me), None)

    def seats(self) -> dict["Member", int]:
        """The seat that each seated member will have in the game."""
        seated = ((member, member.my_seat) for member in self.members)
        return {each: self.roster.seat_in_game(seat) for each, seat in seated if seat is not None}

    def begin(self) -> None:
        """Start with those who are here."""
        roster = reduce(Roster.without, self.roster.awaited, self.roster)
        if len(roster.seated) < MIN_PLAYERS:
            raise Refusal("a game takes two; wait for a player, or seat a bot")
        before, self.beginning, self.eager = self.roster, True, False
        if before.awaited:
            self.change(roster)
        try:
            self.launch(self)
        except FoolError:
            self.beginning = False
            self.change(before)
            raise

    def begin_if_ready(self) -> None:
        if self.eager and not self.roster.awaited and len(self.roster.seated) >= MIN_PLAYERS:
            try:
                self.begin()
            except FoolError as error:
                self.tell(Notice(f"The game can't begin: {error}."))

    def began(self, place_for: Callable[["Member"], Place | None]) -> None:
        for member in self.members:
            member.game = place_for(member)
        self.change(self.roster)
        self.members.clear()

    def failed(self, text: str) -> None:
        self.beginning = False
        self.tell(Notice(text))
        self.change(self.roster)

    def change(self, roster: Roster) -> None:
        self.roster = roster
        for member in self.members:
            member.roster = roster
        for member in self.members:
            member.is_opener = member is self.opener
        self.tell(Changed())
        self.publish(Changed())

    def vacated(self, seat: int) -> Roster:
        """The roster once a member has left. In a series a dropped line costs no seat."""
        roster = self.roster
        awaited = roster.awaited | {seat}
        return replace(roster, awaited=awaited) if roster.series else roster.without(seat)

    def tell(self, update: Update, but: "Member | None" = None) -> None:
        for member in list(self.members):
            if member is not but:
                member.publish(update)


class Member(RoomPlace):
    """A place in a room that is kept in this process. `kept` is a seat that awaits this person."""

    def __init__(self, room: Room, person: Person, sit: bool, kept: int | None = None) -> None:
        super().__init__()
        self.room, self.person, self.chat = room, person, room.chat
        self.require("say")
        roster = room.roster
        if kept in roster.awaited:
            self.my_seat, roster = kept, replace(roster, awaited=roster.awaited - {kept})
        elif sit:
            roster = self._seated(roster)
        room.members.append(self)
        room.change(roster)
        room.tell(Notice(f"{self.name} has joined."), but=self)

    @property
    def name(self) -> str:
        return self.me.name if self.me else watcher_label(self.person.name)

    def refusal(self, action: str) -> str | None:
        if self.room.beginning and action != "quit":
            return "that game is beginning"
        return super().refusal(action)

    def set_me(self, name: str, pawn: str) -> None:
        self.require("name")
        before = self.name
        self.room.change(self.roster.renamed(self.my_seat or 0, name, pawn))
        if self.name != before:
            self.room.tell(Notice(f"{before} is now called {self.name}."), but=self)

    def sit(self) -> None:
        super().sit()
        self.room.change(self._seated(self.roster))
        self.room.tell(Notice(f"{self.name} has sat down."), but=self)

    def arrange(self, roster: Roster) -> None:
        super().arrange(roster)
        now = self.roster
        arranged = replace(roster, players=now.players, series=now.series, awaited=now.awaited)
        for seat, (old, new) in enumerate(zip(now.players, roster.players, strict=True)):
            if seat in now.awaited and (new is None or new.bot):
                arranged, old = arranged.without(seat), None
            if (old.bot if old else None) != (level := new.bot if new else None):
                arranged = arranged.with_bot(seat, level)
        self.room.eager = False  # the others should see what has changed before it begins
        self.room.change(arranged)

    def begin(self) -> None:
        super().begin()
        self.room.begin()

    def say(self, text: str) -> None:
        self.require("say")
        self.chat.append(said := self.person.says(text, self.name))
        self.room.tell(said)

    def leave(self) -> None:
        room = self.room
        if self in room.members:
            room.members.remove(self)
            room.tell(Notice(f"{self.name} has left."))
            seat = None if room.beginning else self.my_seat
            room.change(room.roster if seat is None else room.vacated(seat))

    async def close(self) -> None:
        self.leave()

    def _seated(self, roster: Roster) -> Roster:
        self.my_seat = seat = roster.open_seat()
        roster = roster.with_newcomer(seat, self.person.name)
        if (me := roster.players[seat]) and me.name != self.person.name:
            self.publish(Notice(f"That name is taken, so you are {me.name}."))
        return roster
