"""A waiting room, where a LAN game or a server's table gathers its players."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace

from engine import FoolError, Player, Refusal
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

    @property
    def me(self) -> Player | None:
        return None if self.my_seat is None else self.roster.players[self.my_seat]

    def refusal(self, action: str) -> str | None:
        match action:
            case "quit":
                return None
            case _ if self.game:
                return "the game has begun"
            case "name" if self.my_seat is None:
                return "you are watching, and have no seat"
            case "add_bot" | "start" if not self.is_opener:
                return "that is for the one who opened the table"
            case "say" | "name" | "add_bot" | "start":
                return None
        return "that must wait until the game has begun"

    @abstractmethod
    def set_me(self, name: str, pawn: str) -> None:
        """Ask for another name or pawn."""

    def arrange(self, roster: Roster) -> None:
        """Take the bots and the game from this roster. People's seats stay as they are."""
        self.require("add_bot")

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

    @property
    def opener(self) -> "Member | None":
        """The one who has been seated longest."""
        return next((member for member in self.members if member.me), None)

    def seats(self) -> dict["Member", int]:
        """The seat that each seated member will have in the game."""
        seated = ((member, member.my_seat) for member in self.members)
        return {each: self.roster.seat_in_game(seat) for each, seat in seated if seat is not None}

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

    def tell(self, update: Update, but: "Member | None" = None) -> None:
        for member in list(self.members):
            if member is not but:
                member.publish(update)


class Member(RoomPlace):
    """A place in a room that is kept in this process."""

    def __init__(self, room: Room, person: Person, sit: bool) -> None:
        super().__init__()
        self.room, self.person, self.chat = room, person, room.chat
        self.require("say")
        roster = room.roster
        if sit:
            self.my_seat = roster.open_seat()
            roster = roster.with_newcomer(self.my_seat, person.name)
        room.members.append(self)
        room.change(roster)
        if sit and self.name != person.name:
            self.publish(Notice(f"That name is taken, so you are {self.name}."))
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
        before, me, seat = self.name, self.me, self.my_seat
        if me and seat is not None:
            self.room.change(self.roster.with_player(seat, Player(name, pawn=pawn or me.pawn)))
        if self.name != before:
            self.room.tell(Notice(f"{before} is now called {self.name}."), but=self)

    def arrange(self, roster: Roster) -> None:
        super().arrange(roster)
        arranged = replace(roster, players=self.roster.players)
        for seat, (old, new) in enumerate(zip(self.roster.players, roster.players, strict=True)):
            if (old.bot if old else None) != (level := new.bot if new else None):
                arranged = arranged.with_bot(seat, level)
        self.room.change(arranged)

    def begin(self) -> None:
        super().begin()
        if len(self.roster.seated) < MIN_PLAYERS:
            raise Refusal("a game takes two; wait for a player, or seat a bot")
        self.room.beginning = True
        try:
            self.room.launch(self.room)
        except FoolError:
            self.room.beginning = False
            raise

    def say(self, text: str) -> None:
        self.require("say")
        self.chat.append(said := self.person.says(text, self.name))
        self.room.tell(said)

    def leave(self) -> None:
        room = self.room
        if self in room.members:
            room.members.remove(self)
            room.tell(Notice(f"{self.name} has left."))
            # A game that is beginning keeps the seat.
            kept = self.my_seat is None or room.beginning
            room.change(room.roster if kept else room.roster.without(self.my_seat or 0))

    async def close(self) -> None:
        self.leave()
