"""A waiting room, in lines."""

from collections.abc import Sequence

from engine import Refusal
from engine.setup import DEFAULT_LEVEL
from fool_tui.lines.dialogue import Dialogue
from fool_tui.lines.voice import Command, Voice
from fool_tui.table.room import RoomPlace


class RoomDialogue(Dialogue):
    def __init__(self, room: RoomPlace, voice: Voice) -> None:
        super().__init__(room, voice)
        self.room = room

    @property
    def over(self) -> bool:
        return self.room.game is not None

    @property
    def names(self) -> Sequence[str]:
        return [player.name for player in self.room.roster.seated]

    @property
    def seated(self) -> bool:
        # A full room is about to begin, and then there is a game to save.
        return self.room.my_seat is not None and not self.room.roster.is_full

    def open(self) -> None:
        self.voice.room(self.room)
        for name, text in self.room.chat:
            self.voice.said(name, text)

    def prompt(self) -> None:
        room = self.room
        self.voice.room(room)
        if room.can("start") and room.roster.is_full:
            room.begin()

    def answer(self, line: str) -> None:
        raise Refusal("the game hasn't begun; type help for what you can do meanwhile")

    def perform(self, command: Command) -> None:
        room = self.room
        if command.name == "start":
            room.begin()
        elif command.name == "add_bot":
            level = command.argument.lower() or DEFAULT_LEVEL
            room.arrange(room.roster.with_bot(room.roster.open_seat(), level))
        elif command.name == "name":
            room.set_me(command.argument, room.me.pawn if room.me else "")
