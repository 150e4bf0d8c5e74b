"""The line protocol: one JSON object a line, for people who write their own players."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from engine import Refusal
from engine.refusals import pending
from fool_tui.analysis.ending import ending_of
from fool_tui.export.json_out import event_line, json_lines
from fool_tui.lines.channel import MAX_LINE_BYTES
from fool_tui.lines.voice import WIN_OPTIONS, Help, Unreadable, Voice
from fool_tui.storage.records import pack_setup
from fool_tui.table.commands import Answer, Command, CommandType, PlayOn, read_command, tag_of
from fool_tui.table.roster import RosterRecord
from fool_tui.table.tasks import in_thread
from fool_tui.table.updates import PROTOCOL_VERSION, Appended, Notice, Replay, Reply, Rewound, Said
from fool_tui.table.views import GameView, RoomView, View
from fool_tui.words.narrator import story


class JsonVoice(Voice):
    is_prose = False

    def command(self, line: str, kinds: Sequence[CommandType]) -> Command | None:
        if not line.lstrip().startswith("{"):
            return None
        if len(line.encode()) > MAX_LINE_BYTES:
            return Unreadable(f"a command can have at most {MAX_LINE_BYTES:,} bytes")
        try:
            return read_command(json.loads(line), [*_listed(kinds), Help])
        except (ValueError, RecursionError):
            return None
        except Refusal as error:
            return Unreadable(str(error))

    def help(self, view: View, kinds: Sequence[CommandType]) -> None:
        keys = {tag_of(kind): kind.__struct_encode_fields__ for kind in _listed(kinds)}
        self.send(commands={tag: next(iter(names), None) for tag, names in keys.items()})

    def room(self, view: RoomView, before: RoomView | None) -> None:
        if not before or _room_line(view) != _room_line(before):
            self.send(**_room_line(view))

    def begin(self, view: GameView) -> None:
        header = view.recording.header
        game = {
            "protocol": PROTOCOL_VERSION,
            **pack_setup(header.setup),
            "dice": header.dice,
            "yours": _names(view, view.seats),
            "events": view.history.count,
        }
        game |= {"clock": header.clock} if header.clock else {}
        game |= {"score": view.recording.score} if header.series else {}
        self.send(game=game | ({"file": str(view.path)} if view.path else {}))

    def presence(self, view: GameView, before: GameView | None) -> None:
        if view.absent != (before.absent if before else frozenset()):
            self.send(absent=_names(view, view.absent))
        if view.watchers != (before.watchers if before else ()):
            self.send(watching=view.watchers)

    def move(self, view: GameView, update: Appended | Rewound) -> None:
        if isinstance(update, Rewound):
            tiles = view.history.steps[min(update.number, view.history.count)].state.tiles
            undone = [update.text] if update.text else []
            self.send(rewound=update.number, tiles=tiles, story=undone)
        else:
            late = {"timed_out": True} if update.number in view.recording.timed_out else {}
            self.send(**event_line(update.number, update.step) | late, story=story(update.step))

    def ask(self, view: GameView) -> None:
        state = view.history.state
        if view.held:
            self.send(ask="save", tiles=state.tiles)
        elif view.can(PlayOn):
            offer = {"options": WIN_OPTIONS, "tiles": state.tiles, "for": "resignation"}
            self.send(ask="choice", player=view.names[min(view.seats)], **offer)
        else:
            self.send(**_question_line(view))

    async def end(self, view: GameView, farewell: Reply | None) -> None:
        if view.over:
            recording = view.recording
            line = recording.result.winner_line()
            line |= {"tiles": view.history.state.tiles, "score": recording.score}
            if daily := recording.header.daily:
                ending = await in_thread(ending_of, recording, view.claimed)
                line["daily"] = {"number": daily.number, "share": "\n".join(ending.share)}
            self.send(**line)

    def tell(self, news: Said | Notice | Reply) -> None:
        match news:
            case Said(name=name, text=text):
                self.send(chat=text, player=name)
            case Notice(text=text, your_turn=str(id)):
                self.send(notice=text, id=id, your_turn=True)
            case Notice(text=text):
                self.send(notice=text)
            case Replay(recording=recording):
                self.send(replay=list(map(json.loads, json_lines(recording))))
            case _:
                self.send(**news.json())

    def error(self, text: str) -> None:
        self.send(error=text)

    def send(self, **message: object) -> None:
        # Escaped down to ASCII, so that it reads the same under any locale.
        self.channel.send(json.dumps(message))


def _listed(kinds: Sequence[CommandType]) -> list[CommandType]:
    return [kind for kind in kinds if kind.help or kind is Answer]


def _names(view: GameView, seats: frozenset[int]) -> list[str]:
    return [view.names[seat] for seat in sorted(seats)]


def _room_line(view: RoomView) -> dict[str, Any]:
    seated = [player.name if player else None for player in view.roster.players]
    terms = msgspec.to_builtins(RosterRecord.of(view.roster))
    return {"room": seated, "terms": terms, "seat": view.seat, "watching": view.watchers}


def _question_line(view: GameView) -> dict[str, object]:
    state = view.history.state
    question = pending(state)
    line: dict[str, object] = {"ask": "roll" if question.dice else "choice"}
    line["player"] = view.names[question.seat]
    if question.dice:
        line |= {"dice": question.dice, "for": question.kind}
    else:
        line["options"] = question.options
    line |= {"tiles": state.tiles, "next_event": view.next_event}
    if question.card:
        line["card"] = question.card.name
    if question.options and question.faces:
        line["faces"] = question.faces
    if (seconds := view.time_left) is not None:
        line["seconds"] = round(seconds, 1)
    return line
