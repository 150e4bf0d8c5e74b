"""A game as an asciicast v2 recording, drawn by the game's own widgets."""

import asyncio
import json
from collections.abc import Iterator

from rich.color import ColorSystem
from rich.segment import Segment
from textual.app import ComposeResult
from textual.containers import HorizontalGroup

from fool_tui.storage.errors import FileError
from fool_tui.storage.notes import NO_NOTES, Notes
from fool_tui.storage.recording import Recording
from fool_tui.storage.settings import Settings
from fool_tui.ui.board.animation import Frame, frames
from fool_tui.ui.board.scene import scene_at
from fool_tui.ui.board.table_view import TableView
from fool_tui.ui.replay.provenance import bot_tags, log_asides
from fool_tui.ui.terminal.cells import pens_for
from fool_tui.ui.terminal.painter import Painter
from fool_tui.ui.theme.look import name_role
from fool_tui.ui.theme.rows import Row, spread
from fool_tui.ui.themed_app import ThemedApp
from fool_tui.ui.widgets.painted import Painted, Panel

MAX_CAST_EVENTS = 10_000  # hours of watching at the normal pace
_LEAST_HOLD = 0.1  # seconds on each event, so that even "instant" can be seen
_END_HOLDS = 4  # the first and the last picture stay this many times as long as the others
_READING = 0.05  # seconds more for each character of a note
_OPEN = "\x1b[?25l\x1b[2J"
_WIDTH, _HEIGHT = 80, 24
_CLOSE = f"\x1b[{_HEIGHT};1H\x1b[?25h\r\n"


class Studio(ThemedApp):
    """Runs headless, only to lay the widgets out. Nobody's settings change what it draws."""

    CSS = """
    TableView { height: 1fr; }
    Panel { width: 1fr; height: 3; }
    DiceView { width: 24; height: 3; }
    """

    def __init__(self, recording: Recording, speed: str | None, notes: Notes) -> None:
        super().__init__(Settings(), speed=speed, depth="256", guest=True)
        self.recording = recording
        self.table = TableView(recording.history, 0)
        self.notes = notes
        self.table.story.asides = log_asides(self.look, recording, notes)
        self.caption = Panel(self._paint_caption)

    def compose(self) -> ComposeResult:
        yield self.table
        yield HorizontalGroup(self.caption, self.table.dice)

    async def film(self) -> list[tuple[float, str]]:
        """What to send to a terminal, and when, by the recording's own clock."""
        painter, pens = Painter(), pens_for(ColorSystem.EIGHT_BIT)
        painter.resize(_WIDTH, _HEIGHT)
        for y in range(_HEIGHT):
            painter.draw(0, y, [self.look.span(" " * _WIDTH, "page")], pens)
        now, output = 0.0, [(0.0, _OPEN)]
        # The one public way to run an app headless that lets an error or Ctrl-C reach the caller.
        async with self.run_test(size=(_WIDTH, _HEIGHT)) as pilot:
            await pilot.pause()
            regions = {widget: widget.content_region for widget in self.screen.query(Painted)}
            for scene, seconds in self._scenes():
                self.table.players.tags = bot_tags(self.recording, scene.number)
                self.table.show(scene)
                self.caption.redraw()
                for widget, (left, top, _, height) in regions.items():
                    for y in range(height):
                        painter.draw(left, top + y, widget.render_line(y), pens)
                if changes := painter.changes():
                    output.append((now, changes))
                now += seconds
                await asyncio.sleep(0)
        return [*output, (now, _CLOSE)]

    def _scenes(self) -> Iterator[Frame]:
        history, pace = self.recording.history, self.pace
        hold = max(pace.beat, _LEAST_HOLD)
        for number in range(history.count + 1):
            if number and pace.stride:
                yield from frames(history, number, pace)
            at_an_end = number in (0, history.count)
            reading = len(self.notes.get(number, "")) * _READING
            yield scene_at(history, number), hold * (_END_HOLDS if at_an_end else 1) + reading

    def _paint_caption(self, width: int, height: int) -> list[Row]:
        """Where a player's prompt would be: whose turn it is, and how far the game has got."""
        look, scene, count = self.look, self.table.scene, self.recording.history.count
        state, number = scene.state, scene.number
        seat = state.turn if state.winner is None else state.winner
        name, role = state.setup.names[seat], name_role(state.setup, seat)
        stops = number == count and scene.told is None
        if (outcome := self.recording.outcome) and (stops or state.winner is not None):
            news = [look.span(f"{self.recording.result.headline}!", "accent")]
        else:
            news = [Segment(f"Turn {state.turn_number}: "), look.span(name, role)]
        place = "unfinished" if stops and not outcome else f"step {number} of {count}"
        room = width - 3
        done = room * number // max(count, 1)
        title = spread([look.span(self.title, "mystic")], [look.span(place, "dim")], room)
        bar = [look.span("━" * done, "accent"), look.span("─" * (room - done), "road")]
        return [[look.span("▌ ", role), *row] for row in (title, news, bar)]


def cast_lines(
    recording: Recording, speed: str | None = None, notes: Notes = NO_NOTES
) -> Iterator[str]:
    """The header, then a line for each change of the screen."""
    if recording.history.count > MAX_CAST_EVENTS:
        raise FileError(f"a cast shows at most {MAX_CAST_EVENTS:,} events; use --format text")
    output = asyncio.run(Studio(recording, speed, notes).film())
    header = {
        "version": 2,
        "width": _WIDTH,
        "height": _HEIGHT,
        "timestamp": recording.header.started,
        "duration": round(output[-1][0], 3),
        "title": f"{Studio.TITLE}: {', '.join(recording.header.setup.names)}",
        "env": {"TERM": "xterm-256color"},
    }
    yield json.dumps(header)
    for seconds, text in output:
        yield json.dumps([round(seconds, 3), "o", text])
