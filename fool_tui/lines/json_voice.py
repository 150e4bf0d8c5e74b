"""The line protocol: one JSON object a line, for people who write their own players."""

import json
from pathlib import Path

from engine import Refusal
from engine.errors import quote
from engine.refusals import pending
from fool_tui.export.json_out import event_line
from fool_tui.lines.channel import MAX_LINE_BYTES, Channel
from fool_tui.lines.voice import WIN_OPTIONS, Command, Voice
from fool_tui.storage.records import pack_setup
from fool_tui.table.actions import ACTIONS
from fool_tui.table.place import Place
from fool_tui.table.room import RoomPlace
from fool_tui.table.updates import Appended, Rewound
from fool_tui.words.narrator import story

PROTOCOL_VERSION = 1
LINE_TOO_LONG = f"a command can have at most {MAX_LINE_BYTES:,} bytes"
_TOO_LONG = Command("too long")


class JsonVoice(Voice):
    def __init__(self, channel: Channel) -> None:
        super().__init__(channel)
        self.forget()

    def forget(self) -> None:
        self._seated: list[str | None] = []
        self._absent: list[str] = []

    def command(self, line: str) -> Command | None:
        if not line.lstrip().startswith("{"):
            return None
        if len(line.encode()) > MAX_LINE_BYTES:
            return _TOO_LONG
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            return None
        name = message.get("do")
        if not isinstance(name, str):
            return Command("")
        if name == "answer":
            event, given = message.get("event"), message.get("with")
            text = " ".join(map(str, given)) if isinstance(given, list) else str(given or "")
            return Command(name, text, event if type(event) is int else None)
        argument = message.get(ACTIONS[name].key) if name in ACTIONS else ""
        return Command(name, argument if isinstance(argument, str) else "")

    def look_up(self, command: Command, place: Place | RoomPlace) -> None:
        if command is _TOO_LONG:
            raise Refusal(LINE_TOO_LONG)
        raise Refusal(
            f'"do" must be one of answer, {", ".join(ACTIONS)}, not {quote(command.name)}'
        )

    def room(self, room: RoomPlace) -> None:
        seated = [player.name if player else None for player in room.roster.players]
        if seated != self._seated:
            self._seated = seated
            self._send(room=seated)

    def begin(self, place: Place) -> None:
        header, setup = place.recording.header, place.history.setup
        game = {
            "protocol": PROTOCOL_VERSION,
            **pack_setup(setup),
            "dice": header.dice,
            "yours": [setup.names[seat] for seat in sorted(place.seats)],
            "events": place.history.count,
        }
        game |= {"clock": header.clock} if header.clock else {}
        game |= {"score": place.recording.score} if header.series else {}
        self._send(game=game | ({"file": str(place.path)} if place.path else {}))

    def event(self, place: Place, update: Appended) -> None:
        late = {"timed_out": True} if update.number in place.recording.timed_out else {}
        self._send(**event_line(update.number, update.step) | late, story=story(update.step))

    def rewound(self, place: Place, update: Rewound) -> None:
        state = place.history.steps[min(update.number, place.history.count)].state
        self._send(
            rewound=update.number, tiles=state.tiles, story=[update.text] * bool(update.text)
        )

    def presence(self, place: Place) -> None:
        absent = [place.history.setup.names[seat] for seat in sorted(place.absent)]
        if absent != self._absent:
            self._absent = absent
            self._send(absent=absent)

    def ask(self, place: Place) -> None:
        state = place.history.state
        question = pending(state)
        player = state.setup.names[question.seat]
        why: dict[str, object] = {"card": question.card.name} if question.card else {}
        why["next_event"] = place.history.count + 1
        if (seconds := place.time_left) is not None:
            why["seconds"] = round(seconds, 1)
        if question.dice:
            why["for"] = question.kind
            self._send(ask="roll", player=player, dice=question.dice, tiles=state.tiles, **why)
        else:
            options = question.options
            why |= {"faces": question.faces} if question.faces else {}
            self._send(ask="choice", player=player, options=options, tiles=state.tiles, **why)

    def offer_win(self, place: Place) -> None:
        state, why = place.history.state, {"for": "resignation"}
        player = state.setup.names[min(place.seats)]
        self._send(ask="choice", player=player, options=WIN_OPTIONS, tiles=state.tiles, **why)

    def ask_where_to_save(self, place: Place) -> None:
        self._send(ask="save", tiles=place.history.state.tiles)

    def said(self, name: str, text: str) -> None:
        self._send(chat=text, player=name)

    def notice(self, text: str) -> None:
        self._send(notice=text)

    def error(self, text: str) -> None:
        self._send(error=text)

    def saved(self, path: Path, moved: bool) -> None:
        self._send(saved=str(path), moved=moved)

    def end(self, place: Place) -> None:
        recording = place.recording
        if recording.outcome:
            tiles = place.history.state.tiles
            self._send(**recording.result.winner_line(), tiles=tiles, score=recording.score)

    def _send(self, **message: object) -> None:
        # Escaped down to ASCII, so that it reads the same under any locale.
        self.channel.send(json.dumps(message))
