"""The first screen."""

from collections.abc import Callable
from importlib import import_module
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Vertical
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from fool_tui.lan.resuming import resume_game
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.saves import latest_unfinished
from fool_tui.ui.menu.banner import Banner
from fool_tui.ui.theme.rows import fit, to_text
from fool_tui.ui.widgets.changing_list import ChangingList
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import COMMANDS, HELP, Page

# Each entry's key, label, note and action. `open` loads a screen only when it is picked.
ENTRIES = [
    ("c", "Continue", "", "resume"),
    ("n", "New game", "two to six people or bots", "open('room.new_game.NewGameScreen')"),
    ("l", "LAN game", "with friends, each at a terminal", "open('room.lan.LanScreen')"),
    ("v", "Replays", "saved games, and some to watch", "open('replay.library.LibraryScreen')"),
    ("b", "Board editor", "copy a board in, or design one", "open('editor.screen.EditorScreen')"),
    ("r", "Rules", "learnt in a minute", "app.rules"),
    ("o", "Settings", "theme, speed and more", "app.settings"),
    ("q", "Quit", "", "app.quit"),
]
_WIDTH = 54


class MenuScreen(Page[None]):
    DEFAULT_CSS = f"""
    MenuScreen > Vertical {{ align: center middle; }}
    MenuScreen OptionList {{ width: {_WIDTH}; height: auto; padding: 0; text-wrap: nowrap; }}
    MenuScreen.-narrow OptionList {{ width: 19; text-overflow: clip; }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, action, label, False, tooltip=label) for key, label, _, action in ENTRIES),
        # With priority, a second Enter close behind finds the next screen open.
        Binding("enter", "pick", show=False, priority=True),
        HELP,
        COMMANDS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = ChangingList(markup=False, compact=True)

    def compose(self) -> ComposeResult:
        yield Vertical(Banner(), Center(self._list))
        yield KeyBar()

    def on_screen_resume(self) -> None:
        found = latest_unfinished()
        options = []
        for key, label, note, action in ENTRIES:
            if action == "resume":
                if not found:
                    continue
                history = found[1].history
                note = f"turn {history.state.turn_number}: {', '.join(history.setup.names)}"
            row = [self.app.look.span(f"  {key}  {label:<14}"), self.app.look.span(note)]
            options.append(Option(to_text(fit(row, _WIDTH - 1)), id=action))
        self._list.set_options(options)
        self._list.highlighted = 0

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.app.screen is self:
            await self.run_action(event.option_id or "")

    async def action_pick(self) -> None:
        if option := self._list.highlighted_option:
            await self.run_action(option.id or "")

    async def action_resume(self) -> None:
        # Looked up again, since the game just left may still have been closing.
        if found := latest_unfinished():
            with self.app.reporting():
                self.app.enter(await resume_game(GameFile.open(found[0])))

    def action_open(self, name: str) -> None:
        module, _, screen = name.rpartition(".")
        make: Callable[[], Page[None]] = getattr(import_module(f"fool_tui.ui.{module}"), screen)
        self.app.push_screen(make())
