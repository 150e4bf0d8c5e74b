"""A waiting room, in lines."""

from collections.abc import Sequence

from engine import Refusal
from engine.setup import DEFAULT_LEVEL
from fool_tui.lines.dialogue import Dialogue
from fool_tui.lines.voice import Command, Voice
from fool_tui.table.room import Room


class RoomDialogue(Dialogue):
    def __init__(self, room: Room, voice: Voice) -> None:
        super().__init__(room, voice)
        self.room = room
        self._begun = False

    @property
    def over(self) -> bool:
        return self.room.table is not None

    @property
    def names(self) -> Sequence[str]:
        return [player.name for player in self.room.players if player]

    @property
    def seated(self) -> bool:
        # A full room is about to begin, and then there is a game to save.
        return self.room.my_seat is not None and not all(self.room.players)

    def open(self) -> None:
        self.voice.room(self.room)
        for name, text in self.room.chat:
            self.voice.said(name, text)

    def prompt(self) -> None:
        room = self.room
        self.voice.room(room)
        if room.is_opener and room.players and all(room.players) and not self._begun:
            self._begun = True
            room.begin()

    def answer(self, line: str) -> None:
        raise Refusal("the game hasn't begun; type help for what you can do meanwhile")

    def obey(self, command: Command) -> None:
        room = self.room
        if command.name == "start":
            room.begin()
            self._begun = True
        elif command.name == "add_bot":
            if None not in room.players:
                raise Refusal("every seat is taken")
            room.set_bot(room.players.index(None), command.argument.lower() or DEFAULT_LEVEL)
        elif command.name == "name":
            me = None if room.my_seat is None else room.players[room.my_seat]
            room.set_me(command.argument, me.pawn if me else "")
        else:
            super().obey(command)
