"""A replay's controls, its chart and its timeline, which share one cursor.

Each player has a lane of the chart. Where there are more players than rows, there is one lane,
whose bars take the colour of whoever leads.
"""

import math
from collections.abc import Sequence
from itertools import pairwise, starmap

from rich.segment import Segment
from textual import events
from textual.geometry import Size

from engine import History
from engine.standings import FULL_JOURNEY, progress
from fool_tui.ui.replay.chart import Bar, chart
from fool_tui.ui.replay.marks import KINDS, Marks
from fool_tui.ui.replay.reviewer import Reviewer
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.look import name_role
from fool_tui.ui.theme.rows import Row, clickable, fit, spread, width_of
from fool_tui.ui.theme.sizes import FULL_WIDTH
from fool_tui.ui.widgets.painted import Painted

_GUTTER = 27  # the words, buttons and pawns; a narrow screen has the words above the chart
_PLAY_BUTTON = 4  # all that a narrow screen keeps of the buttons
_BUTTONS = ("|‹", "look_back(0)"), ("‹", "step(-1)"), ("►", "play"), ("›", "step(1)"), ("›|", "end")


class Timeline(Painted):
    DEFAULT_CSS = "Timeline { height: auto; }"
    GROUND = "panel"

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

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        players, room = len(self.history.setup.players), viewport.height // 5
        if viewport.width < FULL_WIDTH:
            return 2 + (1 if viewport.height < 24 else min(players, room - 2))
        return 1 + max(3, room // players * players if viewport.height > 25 else 0)

    @property
    def _left(self) -> int:
        return _GUTTER if self.size.width >= FULL_WIDTH else _PLAY_BUTTON

    def paint(self, width: int, height: int) -> list[Row]:
        narrow, span, look = width < FULL_WIDTH, width - self._left - 1, self.look
        tall = height - (2 if narrow else 1)  # all but the rail, and a narrow screen's heading
        if span < 2 or tall < 1:
            return []
        setup, count = self.history.setup, self.history.count
        columns = [self._values(round(x * count / (span - 1))) for x in range(span)]
        each, top = tall // len(setup.players), self._top(columns)
        title, brief = self._captions(bool(each), top)
        margins = [*[[]] * tall, self._button("►", "play")] if narrow else self._gutter(title, tall)
        drawn = [] if each else chart(look, self._leads(columns), tall)
        for seat, player in enumerate(setup.players if each else ()):
            role = name_role(setup, seat)
            bars = [(role, values[seat] / top) if values else None for values in columns]
            drawn += chart(look, bars, each)
            y, pawn = tall % len(setup.players) + len(drawn) - 1, f"{PAWN_GLYPHS[player.pawn]} "
            margins[y] = spread(margins[y], [look.span(pawn, role)], self._left)
        drawn = [*chart(look, [None] * span, tall - len(drawn)), *drawn, self._rail(span)]
        x = int(self.number * (span - 1) / max(count, 1) + 0.5)
        cursor = [*[look.span("│", "accent")] * tall, look.span("┃", "button")]
        rows = [self._heading(brief, width)] if narrow else []
        for margin, row, mark in zip(margins, drawn, cursor, strict=True):
            before, _, after = Segment.divide(row, [x, x + 1, span + 1])
            rows.append([*fit(margin, self._left), *before, mark, *after])
        return rows

    async def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x >= self._left and (event.y or self.size.width >= FULL_WIDTH):
            self.capture_mouse()
            await self.on_mouse_move(event)

    async def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            along = (event.x - self._left) / max(self.size.width - self._left - 2, 1)
            await self.screen.run_action(f"look_back({round(along * self.history.count)})")

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def wheel(self, way: int) -> None:
        self.screen.call_later(self.screen.run_action, f"step({way})")

    def _values(self, number: int) -> Sequence[float]:
        if self.shows_chances:
            return self._reviewer.chances(number) or ()
        return [progress(pawn) for pawn in self.history.steps[number].state.pawns]

    def _top(self, columns: list[Sequence[float]]) -> float:
        """A full bar's value. The win's 100% would flatten all the chances before it."""
        if not self.shows_chances:
            return FULL_JOURNEY
        unsettled = (chance for chances in columns for chance in chances if 0 < chance < 1)
        return math.ceil(10 * max(unsettled, default=1)) / 10

    def _leads(self, columns: list[Sequence[float]]) -> list[Bar]:
        """Who is in front, and how far ahead of the second."""
        gaps = [max(values) - sorted(values)[-2] if values else 0 for values in columns]
        setup, widest = self.history.setup, max(gaps[:-1]) or 1
        return [
            (name_role(setup, values.index(max(values))), gap / widest) if values else None
            for values, gap in zip(columns, gaps, strict=True)
        ]

    def _rail(self, span: int) -> Row:
        """Each column has the foremost kind of mark among its events."""
        edges = (math.ceil((x - 0.5) * self.history.count / (span - 1)) for x in range(span + 1))
        kinds = starmap(self.marks.among, pairwise(edges))
        return self.look.from_cells(KINDS[kind] if kind else ("─", "road") for kind in kinds)

    def _captions(self, has_lanes: bool, top: float) -> tuple[str, str]:
        """What the chart shows, in full and then for less room."""
        if not self.shows_chances:
            if has_lanes:
                return "How far each has come", "tiles gone"
            return "Who leads, by how far", "who leads"
        if has_lanes:
            return f"Chance to win, 0-{top:.0%}", "chances"
        return "Favourite, by how much", "favourite"

    def _place(self) -> tuple[Segment, Segment, Segment]:
        look, history = self.look, self.history
        turn = f" Turn {history.steps[self.number].state.turn_number}/{history.state.turn_number}"
        return (
            look.span(turn, "accent"),
            look.span(f" Step {self.number}/{history.count}", "dim"),
            look.span(self.remark and f" {self.remark}"),
        )

    def _heading(self, title: str, width: int) -> Row:
        turn, event, remark = self._place()
        caption = clickable([self.look.span(f" {title} ", "mystic")], "chances")
        place = clickable([turn, event, remark], "go_to")
        return spread(place if width_of(place + caption) <= width else place[1:], caption, width)

    def _gutter(self, title: str, tall: int) -> list[Row]:
        look, (turn, event, remark) = self.look, self._place()
        rows = [clickable([look.span(f" {title}", "mystic")], "chances")]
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
