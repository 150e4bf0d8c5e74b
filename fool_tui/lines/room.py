"""A waiting room, in lines."""

from collections.abc import Iterable, Sequence

from engine import Refusal
from engine.errors import quote
from engine.setup import DEFAULT_LEVEL
from engine.text import fold_name
from fool_tui.lines.dialogue import Dialogue
from fool_tui.lines.room_terms import choices, with_setting
from fool_tui.lines.voice import Command, Voice
from fool_tui.table.room import RoomPlace
from fool_tui.table.updates import Said


class RoomDialogue(Dialogue):
    def __init__(self, room: RoomPlace, voice: Voice, heard: Iterable[Said] = ()) -> None:
        """`heard` is the chat of the game before, which is not told again."""
        super().__init__(room, voice)
        self.room, self._heard = room, list(heard)

    @property
    def over(self) -> bool:
        return self.room.game is not None

    @property
    def names(self) -> Sequence[str]:
        return [player.name for player in self.room.roster.seated]

    @property
    def seated(self) -> bool:
        # A full room is about to begin, and then there is a game to save.
        roster = self.room.roster
        waits = roster.is_full or roster.series
        return self.room.keeps_seat or (self.room.my_seat is not None and not waits)

    def open(self) -> None:
        self.voice.room(self.room)
        for said in self.room.chat:
            if not any(said is each for each in self._heard):
                self.voice.said(*said)

    def prompt(self) -> None:
        room = self.room
        self.voice.room(room)
        if room.can("start") and room.roster.is_full and not room.roster.awaited:
            room.begin()

    def waits_its_turn(self, command: Command) -> bool:
        return command.name in ("answer", "resign")  # they are for the game to come

    def answer(self, line: str) -> None:
        raise Refusal("the game hasn't begun; type help for what you can do meanwhile")

    def perform(self, command: Command) -> None:
        room = self.room
        if command.name == "start":
            room.begin()
        elif command.name == "add_bot":
            level = command.argument.lower() or DEFAULT_LEVEL
            room.arrange(room.roster.with_bot(room.roster.open_seat(), level))
        elif command.name == "sit":
            room.sit()
        elif command.name == "free":
            room.free(self._seat_named(command.argument))
        elif command.name == "invite":
            room.invite(command.argument)
        elif command.name == "set" and not command.argument:
            self.voice.notice(choices(room))
        elif command.name == "set":
            room.arrange(with_setting(room, command.argument))
            self.voice.notice(f"That is set: {command.argument}.")
        elif command.name == "name":
            room.set_me(command.argument, room.me.pawn if room.me else "")

    def _seat_named(self, name: str) -> int:
        for seat, player in enumerate(self.room.roster.players):
            if player and fold_name(player.name) == fold_name(name):
                return seat
        raise Refusal(f"nobody here is named {quote(name)}")
