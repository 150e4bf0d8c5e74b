"""The line protocol: one JSON object a line, for people who write their own players."""

import json
from pathlib import Path

from engine import Refusal
from engine.errors import quote
from engine.refusals import pending
from fool_tui.lines.channel import Channel
from fool_tui.lines.voice import Command, Voice
from fool_tui.storage.json_out import event_line
from fool_tui.storage.records import pack_setup
from fool_tui.table.answers import MAX_ANSWER
from fool_tui.table.base import Table
from fool_tui.table.room import Room
from fool_tui.table.updates import Appended
from fool_tui.words.narrator import story

PROTOCOL_VERSION = 1
# Each command, with the key that holds its argument.
COMMANDS = {
    "take_back": "",
    "save": "file",
    "retry": "",
    "quit": "",
    "say": "text",
    "hand_over": "player",
    "find": "address",
    "start": "",
    "add_bot": "level",
    "name": "name",
}


class JsonVoice(Voice):
    def __init__(self, channel: Channel) -> None:
        super().__init__(channel)
        self._seated: list[str | None] = []
        self._absent: list[str] = []

    def command(self, line: str) -> Command | None:
        if not line.lstrip().startswith("{") or len(line) > MAX_ANSWER:
            return None
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            return None
        name = message.get("do")
        if not isinstance(name, str):
            return Command("")
        argument = message.get(COMMANDS.get(name), "")
        return Command(name, argument if isinstance(argument, str) else "")

    def look_up(self, command: Command, place: Table | Room) -> None:
        if command.name in COMMANDS:
            when = "before" if isinstance(place, Room) else "after"
            raise Refusal(f"{command.name} can't be done {when} the game has begun")
        raise Refusal(f'"do" must be one of {", ".join(COMMANDS)}, not {quote(command.name)}')

    def room(self, room: Room) -> None:
        seated = [player.name if player else None for player in room.players]
        if seated != self._seated:
            self._seated = seated
            self._send(room=seated)

    def begin(self, table: Table) -> None:
        setup = table.history.setup
        game = {
            "protocol": PROTOCOL_VERSION,
            **pack_setup(setup),
            "dice": table.file.recording.header.dice,
            "yours": [setup.names[seat] for seat in sorted(table.seats)],
            "events": table.history.count,
        }
        self._send(game=game | {"file": str(table.file.path)})

    def event(self, update: Appended) -> None:
        self._send(**event_line(update.number, update.step), story=story(update.step))

    def rewound(self, table: Table, number: int) -> None:
        history = table.history
        self._send(rewound=number, tiles=history.steps[min(number, history.count)].state.tiles)

    def presence(self, table: Table) -> None:
        absent = [table.history.setup.names[seat] for seat in sorted(table.absent)]
        if absent != self._absent:
            self._absent = absent
            self._send(absent=absent)

    def ask(self, table: Table) -> None:
        state = table.history.state
        question = pending(state)
        player = state.setup.names[question.seat]
        why: dict[str, object] = {"card": question.card.name} if question.card else {}
        if question.dice:
            why["for"] = question.kind
            self._send(ask="roll", player=player, dice=question.dice, tiles=state.tiles, **why)
        else:
            options = question.options
            why |= {"faces": question.faces} if question.faces else {}
            self._send(ask="choice", player=player, options=options, tiles=state.tiles, **why)

    def ask_where_to_save(self, table: Table) -> None:
        self._send(ask="save", tiles=table.history.state.tiles)

    def said(self, name: str, text: str) -> None:
        self._send(chat=text, player=name)

    def notice(self, text: str) -> None:
        self._send(notice=text)

    def error(self, text: str) -> None:
        self._send(error=text)

    def saved(self, path: Path, moved: bool) -> None:
        self._send(saved=str(path), moved=moved)

    def end(self, table: Table) -> None:
        state = table.history.state
        if state.winner is not None:
            self._send(winner=state.setup.names[state.winner], tiles=state.tiles)

    def _send(self, **message: object) -> None:
        # Escaped down to ASCII, so that it reads the same under any locale.
        self.channel.send(json.dumps(message))
