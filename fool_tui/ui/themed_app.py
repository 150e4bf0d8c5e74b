"""What screens and widgets may ask of their app: its look, its settings and its notices."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from rich.color import ColorSystem
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.css.stylesheet import Stylesheet
from textual.filter import LineFilter, NoColor
from textual.screen import Screen
from textual.widget import Widget

from engine import FoolError
from fool_tui.storage.settings import CHOICES, Settings
from fool_tui.table.pace import PACES, Pace
from fool_tui.table.place import Place
from fool_tui.ui.input_app import InputApp
from fool_tui.ui.theme.glyphs import AsciiFilter
from fool_tui.ui.theme.look import Depth, Look, look_for
from fool_tui.ui.theme.sizes import HEIGHT_CLASSES, WIDTH_CLASSES
from fool_tui.words.phrases import sentence

_DEPTHS: dict[str | None, Depth] = {"truecolor": "true", "256": "256"}
_SYSTEMS = {"true": ColorSystem.TRUECOLOR, "256": ColorSystem.EIGHT_BIT, "16": ColorSystem.STANDARD}
_ASCII_FILTERS = {only: AsciiFilter(only) for only in (False, True)}
_NO_COLOUR = NoColor()
_KEY_NAMES = {"space": "Space", "escape": "Esc", "enter": "Enter", "tab": "Tab"}


class ThemedApp(InputApp):
    """A `guest` is offered nothing that touches this machine's files or network."""

    TITLE = "Fool's Journey"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True, system=True),
        Binding("ctrl+z", "suspend_process", show=False, priority=True, system=True),
        Binding("ctrl+p", "command_palette", show=False, priority=True, system=True),
    ]

    def __init__(
        self,
        settings: Settings,
        *,
        speed: str | None = None,
        unicode: bool = True,
        depth: Depth | None = None,
        guest: bool = False,
    ) -> None:
        super().__init__()
        self.settings = settings
        self.speed = speed  # from the command line; it outranks the setting until that changes
        self.unicode = unicode  # whether the terminal is thought to show it
        self.depth: Depth = depth or self._own_depth()
        self.guest = guest
        self.chat_draft = ""  # what was being typed in a waiting room as its game began
        self.farewell = ""  # for the shell, once the app has closed
        self.HORIZONTAL_BREAKPOINTS, self.VERTICAL_BREAKPOINTS = WIDTH_CLASSES, HEIGHT_CLASSES
        self.animation_level = "none"
        self.apply_look()
        self.stylesheet, self._styled_for = self.look_stylesheet(), self.look

    @property
    def pace(self) -> Pace:
        return PACES[self.speed or self.settings.speed]

    def ssh_command(self) -> str:
        """How a guest reaches the server, for showing to them."""
        raise NotImplementedError

    def congested(self) -> bool:
        """Whether output is backing up, so that animation should drop frames."""
        return False

    def when_free(self, widget: Widget, draw: Callable[[], None]) -> None:
        """Draw a frame that may wait while the app is `congested`."""
        draw()

    def apply_look(self) -> None:
        """Redraw after a change of `settings`, `depth` or `unicode`."""
        self.look, self.colour_system = self._wanted_look(), _SYSTEMS.get(self.depth)
        theme = self.look.theme()
        self.register_theme(theme)
        self.theme = theme.name
        for screen in self.screen_stack:
            for widget in screen.query("*"):
                widget.refresh()

    def look_stylesheet(self) -> Stylesheet:
        stylesheet = Stylesheet(variables=self.get_css_variables())
        stylesheet.read(Path(__file__).with_name("app.tcss"))
        return stylesheet

    def refresh_css(self, animate: bool = True) -> None:
        """Only for a new look. Textual also asks at the start, and would parse everything twice."""
        if self._styled_for is not self.look:
            sources = self.stylesheet.source
            self.stylesheet, self._styled_for = self.look_stylesheet(), self.look
            self.stylesheet.source |= sources
            super().refresh_css(animate)

    def change_settings(self, **values: object) -> None:
        if "speed" in values:
            self.speed = None
        with self.reporting():
            self.settings.change(**values)
        if self._wanted_look() is not self.look:
            self.apply_look()

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a FoolError to the player, and carry on."""
        try:
            yield
        except FoolError as error:
            self.notify(sentence(error), severity="error")

    def enter(self, place: Place[Any], replace: bool = False) -> None:
        """Open the screen for a game or a waiting room, on top of this one or instead of it."""
        raise NotImplementedError

    def leave(self) -> None:
        """Close the top screen, for whatever is beneath."""
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.exit()

    def leave_all(self) -> None:
        """Go back to the menu, or for a guest the lobby, whatever screens lie between."""
        while len(self.screen_stack) > 2:
            self.pop_screen()

    def notify(self, message: str, **options: Any) -> None:
        """As Textual's, but the message is never markup, and replaces the one before."""
        self.clear_notifications()
        options["markup"] = False
        super().notify(message, **options)

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Textual's own filters follow the process's environment, not this terminal's depth.
        filters: list[LineFilter] = [_NO_COLOUR] if self.depth == "none" else []
        return filters if self.look.unicode else [*filters, _ASCII_FILTERS[not self.unicode]]

    def get_key_display(self, binding: Binding) -> str:
        return (
            binding.key_display or _KEY_NAMES.get(binding.key) or super().get_key_display(binding)
        )

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """The palette offers every key of the screen that has a tooltip, and the themes."""

        async def run(action: str) -> None:
            if self.screen is screen:  # a key close behind may have left it
                await self.run_action(action, screen)

        bindings = {
            binding.action: binding
            for node, binding, enabled, _ in reversed(screen.active_bindings.values())
            if node is screen and enabled and binding.tooltip and not binding.system
        }
        for action, binding in bindings.items():
            help_text = f"{binding.tooltip} ({self.get_key_display(binding)})"
            yield SystemCommand(binding.description, help_text, partial(run, action))
        for theme in CHOICES["theme"]:
            change = partial(self.change_settings, theme=theme)
            yield SystemCommand(f"Theme: {theme}", "Change the colours", change)

    def _own_depth(self) -> Depth:
        if os.environ.get("NO_COLOR"):  # Textual's `no_color` counts an empty one too
            return "none"
        return _DEPTHS.get(self.console.color_system, "16")

    def _wanted_look(self) -> Look:
        glyphs = self.settings.glyphs
        unicode = self.unicode if glyphs == "auto" else glyphs == "unicode"
        return look_for(self.settings.theme, self.depth, unicode)
