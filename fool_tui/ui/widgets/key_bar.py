"""The screen's keys, each of which can also be clicked."""

from rich.segment import Segment
from textual.binding import ActiveBinding
from textual.geometry import Region

from fool_tui.ui.theme.rows import Row, width_of
from fool_tui.ui.widgets.painted import Painted

# These lead out, to help and to every command, so other keys give way to them.
_ALWAYS = ("back", "uncover", "app.help", "app.command_palette")


class KeyBar(Painted):
    """Textual's Footer mounts a widget for each key whenever they change; this is one row."""

    DEFAULT_CSS = "KeyBar { dock: bottom; height: 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._shown: list[ActiveBinding] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def redraw(self) -> None:
        if not self.is_mounted or self._open_keys() != self._shown:
            super().redraw()

    def _open_keys(self) -> list[ActiveBinding]:
        keys = self.screen.active_bindings.values()
        return [key for key in keys if key.enabled and key.binding.show]

    def paint(self, width: int, height: int) -> list[Row]:
        keys: dict[str, Row] = {}
        app, span = self.app, self.look.span
        self._shown = self._open_keys()
        for node, binding, *_ in self._shown:
            action = f"app.{binding.action}" if node is app else binding.action
            key = span(app.get_key_display(binding), "accent")
            keys.setdefault(action, [key, span(f" {binding.description}", "dim")])
        needed = sum(width_of(row) + 2 for row in keys.values()) - 1
        for action in reversed([action for action in keys if action not in _ALWAYS]):
            if needed > width:
                needed -= width_of(keys.pop(action)) + 2
        row = [Segment(" ")]
        for action in sorted(keys, key=lambda action: (action == "app.quit", action in _ALWAYS)):
            label = keys[action]
            self.hot_spots.append((Region(width_of(row), 0, width_of(label), 1), action))
            row += [*label, Segment("  ")]
        return [row[:-1]]
