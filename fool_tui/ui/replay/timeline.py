"""A replay's controls, its chart and its timeline, which share one cursor."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.segment import Segment
from textual import events
from textual.geometry import Region, Size
from textual.message import Message

from engine import History
from engine.standings import FULL_JOURNEY, progress
from fool_tui.ui.replay.chart import level, plot
from fool_tui.ui.replay.marks import KINDS, TURNING_POINT, Marks
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.rows import Cell, Row, fit, from_cells
from fool_tui.ui.widgets.painted import Painted

_GUTTER = 19
_BUTTONS = ("|‹", "seek(0)"), ("‹", "step(-1)"), ("►", "play"), ("›", "step(1)"), ("›|", "end")


class Timeline(Painted):
    DEFAULT_CSS = "Timeline { height: auto; }"
    GROUND = "panel"

    @dataclass
    class Dragged(Message):
        number: int

    def __init__(self, history: History, marks: Marks) -> None:
        super().__init__()
        self.history = history
        self.marks = marks
        self.number = 0
        self.playing = False
        self.speed = "normal"
        self.remark = ""
        self.chances: Sequence[Sequence[float]] | None = None  # charted in place of progress
        self._drawn: list[list[Cell]] = []
        self._drawn_for: object = None
        self._scale = (0.0, 1.0)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return max(4, viewport.height // 5)

    def paint(self, width: int, height: int) -> list[Row]:
        span = width - _GUTTER - 1
        if span < 2 or height < 2:
            return []
        # Only the cursor is drawn anew on a seek, so its cost doesn't grow with the game.
        turning = tuple(self.marks.numbers[TURNING_POINT])
        key = (span, height, id(self.history.steps[-1]), id(self.chances), turning)
        if key != self._drawn_for:
            self._drawn_for = key
            self._scale = _scale_of(self.chances or ())
            self._drawn = [*plot(self._shares_at, span, height - 1), self._rail(span)]
        x = self._column(self.number, span)
        cursor: list[Cell] = [*[("│", "accent")] * (height - 1), ("┃", "button")]
        players = self.history.setup.players
        for seat, share in enumerate(self._shares(self.number)):
            cursor[level(share, 4 * (height - 1)) // 4] = (
                PAWN_GLYPHS[players[seat].pawn],
                f"pawn{seat}",
            )
        return [
            [*fit(words, _GUTTER), *from_cells([*cells[:x], mark, *cells[x + 1 :]], self.look)]
            for words, cells, mark in zip(self._gutter(height), self._drawn, cursor, strict=True)
        ]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x >= _GUTTER:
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
        along = (event.x - _GUTTER) / max(self.size.width - _GUTTER - 2, 1)
        self.post_message(self.Dragged(round(along * self.history.count)))

    def _column(self, number: int, span: int) -> int:
        return min(round(number * (span - 1) / max(self.history.count, 1)), span - 1)

    def _shares(self, number: int) -> Sequence[float]:
        if self.chances is None:
            return [
                progress(pawn) / FULL_JOURNEY for pawn in self.history.steps[number].state.pawns
            ]
        chances = self.chances[number] if number < len(self.chances) else ()
        low, high = self._scale
        return [max(0, min((chance - low) / (high - low), 1)) for chance in chances]

    def _shares_at(self, along: float) -> Sequence[float]:
        number, part = divmod(along * self.history.count, 1)
        before = self._shares(int(number))
        after = self._shares(min(int(number) + 1, self.history.count))
        return [was + (now - was) * part for was, now in zip(before, after, strict=False)]

    def _rail(self, span: int) -> list[Cell]:
        """In the colour of whoever leads, with the marks on top."""
        count = self.history.count
        leaders = (self.marks.leaders[round(x * count / (span - 1))] for x in range(span))
        cells: list[Cell] = [("─", "road" if seat is None else f"name{seat}") for seat in leaders]
        for kind, (glyph, role) in reversed(KINDS.items()):
            for number in self.marks.numbers[kind]:
                cells[self._column(number, span)] = glyph, role
        return cells

    def _gutter(self, height: int) -> list[Row]:
        look, history = self.look, self.history
        turn = f" Turn {history.steps[self.number].state.turn_number}/{history.state.turn_number}"
        low, high = self._scale
        chart = "progress" if self.chances is None else f"≈{100 * low:.0f}-{high:.0%}"
        rows: list[Row] = [
            [look.span(turn, "accent")],
            [look.span(f" Event {self.number}/{history.count}", "dim")],
            [look.span(f" {self.speed}"), look.span(f", {self.remark or chart}", "dim")],
        ]
        self.hot_spots += [
            (Region(0, 0, _GUTTER, 1), "go_to"),
            (Region(0, 2, 8, 1), "speed(1, True)"),
        ]
        if height >= 4 + len(KINDS) - 1:
            rows += [
                [look.span(f" {glyph}", role), look.span(f" {kind}", "dim")]
                for kind, (glyph, role) in list(KINDS.items())[-(height - 4) :]
            ]
        buttons: Row = [Segment(" ")]
        for index, (label, action) in enumerate(_BUTTONS):
            label = "║" if action == "play" and self.playing else label
            buttons.append(look.span(label.center(3), "button" if action == "play" else "accent"))
            self.hot_spots.append((Region(1 + 3 * index, height - 1, 3, 1), action))
        return [*(rows + [[]] * height)[: height - 1], buttons]


def _scale_of(chances: Sequence[Sequence[float]]) -> tuple[float, float]:
    """The span of the chances before the win, whose 0 and 1 would flatten all the rest."""
    open_game = [chance for step in chances if max(step) < 1 for chance in step]
    low, high = min(open_game, default=0.0), max(open_game, default=1.0)
    return (low, high) if high > low else (0.0, 1.0)
