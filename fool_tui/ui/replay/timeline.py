"""A replay's controls, its chart and its timeline, which share one cursor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rich.segment import Segment
from textual import events
from textual.geometry import Size
from textual.message import Message

from engine import History
from engine.standings import FULL_JOURNEY, progress
from fool_tui.ui.replay.chart import lane, leads
from fool_tui.ui.replay.marks import KINDS, Marks
from fool_tui.ui.replay.reviewer import Reviewer
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.look import name_role
from fool_tui.ui.theme.rows import Cell, Row, clickable, fit, spread, width_of
from fool_tui.ui.theme.sizes import FULL_WIDTH
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.colours import colours_of

_GUTTER = 25  # the words and buttons, left of the chart; a narrow screen has them above it
_LABEL = 2  # a lane's pawn
_PLAY_BUTTON = 4  # all that a narrow screen keeps of the buttons
_BUTTONS = ("|‹", "seek(0)"), ("‹", "step(-1)"), ("►", "play"), ("›", "step(1)"), ("›|", "end")


class Timeline(Painted):
    DEFAULT_CSS = "Timeline { height: auto; }"
    GROUND = "panel"

    @dataclass
    class Dragged(Message):
        number: int

    def __init__(self, history: History, marks: Marks, reviewer: Reviewer) -> None:
        super().__init__()
        self.history = history
        self.marks = marks
        self.number = 0
        self.playing = False
        self.speed = "normal"
        self.remark = ""
        self.shows_chances = False  # in place of how far each pawn has come
        self._reviewer = reviewer
        self._lanes = False
        self._labels: dict[int, int] = {}  # the seat whose lane ends on each row

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        players, room = len(self.history.setup.players), viewport.height // 5
        if viewport.width < FULL_WIDTH:
            return 2 + (1 if viewport.height < 24 else min(players, room - 2))
        return 1 + max(3, room // players * players if viewport.height > 25 else 0)

    @property
    def _left(self) -> int:
        return _GUTTER + _LABEL if self.size.width >= FULL_WIDTH else _PLAY_BUTTON

    def paint(self, width: int, height: int) -> list[Row]:
        narrow, span, look = width < FULL_WIDTH, width - self._left - 1, self.look
        tall = height - (2 if narrow else 1)  # all but the rail, and a narrow screen's heading
        if span < 2 or tall < 1:
            return []
        drawn = [*self._chart(span, tall), self._rail(span)]
        x = int(self.number * (span - 1) / max(self.history.count, 1) + 0.5)
        cursor: list[Cell] = [*[("│", "accent")] * tall, ("┃", "button")]
        margins = [*[[]] * tall, self._button("►", "play")] if narrow else self._gutter(tall)
        rows: list[Row] = []
        for y, (margin, cells, mark) in enumerate(zip(margins, drawn, cursor, strict=True)):
            label = self._label(y) if y < tall else []
            chart = look.from_cells([*cells[:x], mark, *cells[x + 1 :]])
            rows.append([*fit(margin, self._left - width_of(label)), *label, *chart])
        return [self._heading(width), *rows] if narrow else rows

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x >= self._left and (event.y or self.size.width >= FULL_WIDTH):
            self.capture_mouse()
            self._drag(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._drag(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Dragged(self.number - 1))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Dragged(self.number + 1))

    def _drag(self, event: events.MouseEvent) -> None:
        along = (event.x - self._left) / max(self.size.width - self._left - 2, 1)
        self.post_message(self.Dragged(round(along * self.history.count)))

    @property
    def _top(self) -> float:
        """A full bar's value. The win's 100% would flatten all the chances before it."""
        if self.shows_chances:
            return math.ceil(10 * self._reviewer.highest) / 10 or 1
        return FULL_JOURNEY

    def _values(self, number: int) -> Sequence[float]:
        if self.shows_chances:
            return self._reviewer.chances(number) or ()
        return [progress(pawn) for pawn in self.history.steps[number].state.pawns]

    def _chart(self, span: int, height: int) -> list[list[Cell]]:
        count, players = self.history.count, len(self.history.setup.players)
        columns = [self._values(round(x * count / (span - 1))) for x in range(span)]
        each, spare = divmod(height, players)
        self._lanes, unicode = each > 0, self.look.unicode
        colours = colours_of(self.history.setup.players)
        self._labels = {spare + each * (seat + 1) - 1: seat for seat in range(players) if each}
        if not self._lanes:
            ahead = leads(columns)
            widest = max((lead[1] for lead in ahead[:-1] if lead), default=0) or 1
            bars = [lead and (lead[0], lead[1] / widest) for lead in ahead]
            return lane(bars, colours, height, unicode)
        rows = lane([None] * span, colours, spare, unicode)
        for seat in range(players):
            bars = [(seat, values[seat] / self._top) if values else None for values in columns]
            rows += lane(bars, colours, each, unicode)
        return rows

    def _rail(self, span: int) -> list[Cell]:
        """Each column has the foremost kind of mark among its events."""
        each = self.history.count / (span - 1)
        cells: list[Cell] = []
        for x in range(span):
            kind = self.marks.among(math.ceil((x - 0.5) * each), math.ceil((x + 0.5) * each))
            cells.append(KINDS[kind] if kind else ("─", "road"))
        return cells

    def _label(self, y: int) -> Row:
        if (seat := self._labels.get(y)) is None:
            return [Segment(" " * _LABEL)]
        glyph = PAWN_GLYPHS[self.history.setup.players[seat].pawn]
        return [self.look.span(glyph.ljust(_LABEL), name_role(self.history.setup, seat))]

    def _captions(self) -> list[str]:
        """What the chart shows, in full and then for less room."""
        if not self.shows_chances:
            if self._lanes:
                return ["How far each has come", "tiles gone"]
            return ["Who leads, by how far", "who leads"]
        if self._lanes:
            return [f"Chance to win, 0-{self._top:.0%}", "chances"]
        return ["Favourite, by how much", "favourite"]

    def _place(self) -> tuple[Segment, Segment, Segment]:
        look, history = self.look, self.history
        turn = f" Turn {history.steps[self.number].state.turn_number}/{history.state.turn_number}"
        return (
            look.span(turn, "accent"),
            look.span(f" Event {self.number}/{history.count}", "dim"),
            look.span(self.remark and f" {self.remark}"),
        )

    def _heading(self, width: int) -> Row:
        turn, event, remark = self._place()
        caption = clickable([self.look.span(f" {self._captions()[1]} ", "mystic")], "chances")
        place = clickable([turn, event, remark], "go_to")
        return spread(place if width_of(place + caption) <= width else place[1:], caption, width)

    def _gutter(self, tall: int) -> list[Row]:
        look, (turn, event, remark) = self.look, self._place()
        rows = [clickable([look.span(f" {self._captions()[0]}", "mystic")], "chances")]
        key = [
            [look.span(f" {glyph}", role), look.span(f" {kind}", "dim")]
            for kind, (glyph, role) in KINDS.items()
        ]
        if tall - 3 >= (half := math.ceil(len(key) / 2)):
            # The long names have the first column, and the short ones the second.
            key.sort(key=width_of, reverse=True)
            pairs = zip(key[:half], [*key[half:], []], strict=False)
            rows += [[*fit(long, 17), *short] for long, short in pairs]
        place = [clickable(row, "go_to") for row in ([turn, remark], [event])]
        buttons = [part for label, action in _BUTTONS for part in self._button(label, action)]
        speed = clickable([look.span(f" {self.speed}", "dim")], "speed(1, True)")
        return [*(rows + [[]] * tall)[: tall - 2], *place, [Segment(" "), *buttons, *speed]]

    def _button(self, label: str, action: str) -> Row:
        label = "║" if action == "play" and self.playing else label
        role = "button" if action == "play" else "accent"
        return clickable([self.look.span(label.center(3), role)], action)
