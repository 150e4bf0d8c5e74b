"""The base of the widgets that we draw ourselves."""

from collections.abc import Callable
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.color import TRANSPARENT
from textual.geometry import Offset, Region, Size
from textual.reactive import Reactive
from textual.strip import Strip
from textual.widget import Widget

from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, fit
from fool_tui.ui.themed_app import ThemedApp


class Wheeled:
    def wheel(self, way: int) -> None:
        """For a subclass that the wheel moves: `way` is 1 down, -1 up."""

    def on_mouse_scroll_up(self) -> None:
        self.wheel(-1)

    def on_mouse_scroll_down(self) -> None:
        self.wheel(1)


class Painted(Wheeled, Widget):
    """Subclasses give `paint`, and call `redraw`, which sends only the rows that changed."""

    app: ThemedApp
    GROUND: ClassVar[str] = "page"
    # Textual doesn't scroll these, so a new size needs no second layout.
    virtual_size = Reactive(Size(0, 0), repaint=False)

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.set_reactive(Painted.auto_links, False)
        self.disable_messages(events.Resize, events.Show)  # `paint` is told the size
        self._rows: list[Row] = []
        self._painted_for: object = None

    @property
    def look(self) -> Look:
        return self.app.look

    def paint(self, width: int, height: int) -> list[Row]:
        raise NotImplementedError

    def redraw(self) -> None:
        app = self.app
        region = app.open_region(self)
        size = region.size if region else self.size
        if not self.is_mounted or self._painted_for != (size, app.look):
            self._painted_for = None
            self.refresh()
            return
        before = self._rows
        self._paint(size)
        changed = [y for y, row in enumerate(self._rows) if row != before[y]]
        if changed and region:
            rows = {y: self._filtered(fit(self._rows[y], size.width)) for y in changed}
            app.draw_rows(region, rows, self.look[self.GROUND])
        elif changed:
            self.refresh(*(Region(0, y, size.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        size = self.size
        return Strip(self._line(y, size), size.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual would keep a copy of each line, which goes stale when a row is drawn past it."""
        if any(self.styles.gutter):
            return super().render_lines(crop)
        size = self.size
        lines = (self._filtered(self._line(y, size)) for y in crop.line_range)
        return [Strip(line, size.width).crop(*crop.column_span) for line in lines]

    def effect_at(self, offset: Offset) -> str:
        """The screen's action that a click there runs, if any."""
        row = self._rows[offset.y] if 0 <= offset.y < len(self._rows) else []
        cell = Strip(row).crop(offset.x, offset.x + 1)
        return next((part.style.meta.get("action", "") for part in cell if part.style), "")

    async def on_click(self, event: events.Click) -> None:
        action = self.effect_at(event.get_content_offset_capture(self))
        # The second of two quick clicks may find that the first has changed the screen.
        if action and self.screen is self.app.screen:
            event.stop()
            await self.app.run_action(action, self.screen)

    def _line(self, y: int, size: Size) -> Row:
        look = self.look
        if self._painted_for != (size, look):
            self._paint(size)
        row = fit(self._rows[y] if y < len(self._rows) else [], size.width)
        return list(Segment.apply_style(filter(None, row), look[self.GROUND]))

    def _filtered(self, row: Row) -> Row:
        for each in self.app.get_line_filters():
            row = each.apply(row, TRANSPARENT)
        return row

    def _paint(self, size: Size) -> None:
        width, height = size
        rows = self.paint(width, height)[:height] if width and height else []
        self._rows = rows + [[]] * (height - len(rows))
        self._painted_for = (size, self.look)


class Drawing(Painted):
    """What a function paints, for a panel whose screen keeps the state."""

    DEFAULT_CSS = "Drawing { height: 1fr; }"

    def __init__(self, draw: Callable[[int, int], list[Row]], id: str | None = None) -> None:
        super().__init__(id)
        self._draw = draw

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._draw(width, 0))

    def paint(self, width: int, height: int) -> list[Row]:
        return self._draw(width, height)


class Panel(Drawing):
    GROUND = "panel"
