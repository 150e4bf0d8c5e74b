"""What all screens share."""

from typing import ClassVar, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.screen import ModalScreen, Screen
from textual.widget import Widget
from textual.widgets import Static

from fool_tui.ui.theme.sizes import MIN_HEIGHT, MIN_WIDTH
from fool_tui.ui.themed_app import ThemedApp
from fool_tui.ui.widgets.key_bar import KeyBar

T = TypeVar("T")

RULES = Binding("r", "app.rules", "Rules", tooltip="Read the rules")
SETTINGS = Binding("o", "app.settings", "Settings", tooltip="Theme, speed and more")
HELP = Binding("question_mark", "app.help", "Help", tooltip="The keys, and how to read the board")
COMMANDS = Binding("colon", "app.command_palette", "More", key_display=":")
BACK = Binding("escape", "back", "Back", tooltip="Leave this screen")
QUIT = Binding("q", "app.quit", "Quit", tooltip="Leave; games are saved as they are played")
FORM_KEYS = [
    Binding("up", "app.focus_previous", "Move", key_display="↑↓"),
    Binding("down", "app.focus_next", show=False),
    Binding("tab", "app.focus_next", "Next"),
]


class Page(Screen[T]):
    """A screen that fills the terminal, and says so when that is too small."""

    app: ThemedApp
    BINDINGS: ClassVar[list[BindingType]] = []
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

    def on_mount(self) -> None:
        self.mount(KeyBar())  # over the one beneath, whose keys don't work now

    def action_back(self) -> None:
        self.finish(None)


def sheet(title: str, *children: Widget) -> VerticalGroup:
    """A frame around a form or a text. The title is ours, never a person's."""
    frame = VerticalGroup(*children, classes="sheet")
    frame.border_title = title
    return frame
