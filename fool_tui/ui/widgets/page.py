"""What all screens share: their frame, their usual keys, and the bar that shows the keys."""

from typing import ClassVar, TypeVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalGroup
from textual.screen import ModalScreen, Screen
from textual.widget import Widget
from textual.widgets import Static

from fool_tui.ui.theme.rows import Row, clickable, joined, width_of
from fool_tui.ui.theme.sizes import MIN_HEIGHT, MIN_WIDTH
from fool_tui.ui.themed_app import ThemedApp
from fool_tui.ui.widgets.painted import Drawing, Painted, Wheeled

T = TypeVar("T")

RULES = Binding("r", "app.rules", "Rules", tooltip="Read the rules")
SETTINGS = Binding("o", "app.settings", "Settings", tooltip="Theme, speed and more")
HELP = Binding("question_mark", "app.help", "Help", tooltip="The keys, and how to read the board")
COMMANDS = Binding("colon", "app.command_palette", "More", key_display=":")
BACK = Binding("escape", "back", "Back", tooltip="Leave this screen")
QUIT = Binding("q", "app.quit", "Quit", tooltip="Leave; games are saved as they are played")
PAGE_KEYS = [QUIT, BACK, HELP]
FORM_KEYS = [
    Binding("up", "app.focus_previous", "Move", key_display="↑↓"),
    Binding("down", "app.focus_next", show=False),
    Binding("tab", "app.focus_next", "Next"),
]
# These lead out, to help and to every command, so other keys give way to them.
_ALWAYS = ("back", "uncover", "app.help", "app.command_palette")


class Page(Screen[T]):
    """A screen that fills the terminal, and says so when that is too small."""

    app: ThemedApp
    BINDINGS: ClassVar[list[BindingType]] = []
    BLANK = True  # so that Textual keeps no copy of its lines
    _notice: Static | None = None

    @property
    def too_small(self) -> bool:
        return bool(self._notice and self._notice.display)

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        small = width < MIN_WIDTH or height < MIN_HEIGHT
        if small and self._notice is None:
            self._notice = Static(id="too-small")
            self.mount(self._notice)
        if self._notice:
            self._notice.display = small
            self._notice.update(
                f"Needs {MIN_WIDTH}x{MIN_HEIGHT}\nThis terminal is too small: {width}x{height}.\n"
                "Make it larger; nothing is lost."
            )

    def action_back(self) -> None:
        if self.app.screen is self:
            self.app.leave()

    def finish(self, result: T) -> None:
        # Two keys can arrive before the first has closed the screen.
        if self.app.screen is self:
            self.dismiss(result)


class Dialog(Page[T | None], ModalScreen[T | None]):
    """A sheet over the screen beneath. Esc dismisses it with None."""

    BLANK = False

    def on_mount(self) -> None:
        self.mount(KeyBar())  # over the one beneath, whose keys don't work now

    def action_back(self) -> None:
        self.finish(None)


class DrawnPage(Wheeled, Page[None]):
    """A page that is all one drawing."""

    def compose(self) -> list[Widget]:
        self.drawing = Drawing(self.paint)
        return [self.drawing, KeyBar()]

    def paint(self, width: int, height: int) -> list[Row]:
        raise NotImplementedError


def sheet(title: str, *children: Widget) -> VerticalGroup:
    """A frame around a form or a text. The title is ours, never a person's."""
    frame = VerticalGroup(*children, classes="sheet")
    frame.border_title = title
    return frame


def centred(frame: Widget) -> list[Widget]:
    """The whole of a page that has one sheet."""
    return [Vertical(frame, classes="centred"), KeyBar()]


class KeyBar(Painted):
    """Textual's Footer mounts a widget for each key whenever they change; this is one row."""

    DEFAULT_CSS = "KeyBar { dock: bottom; height: 1; }"

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def paint(self, width: int, height: int) -> list[Row]:
        keys: dict[str, Row] = {}
        app, span = self.app, self.look.span
        for node, binding, enabled, _ in self.screen.active_bindings.values():
            if not (enabled and binding.show):
                continue
            action = f"app.{binding.action}" if node is app else binding.action
            key = span(app.get_key_display(binding), "accent")
            keys.setdefault(action, [key, span(f" {binding.description}", "dim")])
        needed = sum(width_of(row) + 2 for row in keys.values()) - 1
        for action in reversed([action for action in keys if action not in _ALWAYS]):
            if needed > width:
                needed -= width_of(keys.pop(action)) + 2
        order = sorted(keys, key=lambda action: (action == "app.quit", action in _ALWAYS))
        return [[Segment(" "), *joined((clickable(keys[each], each) for each in order), "  ")]]
