"""The app as its owner runs it, with the menu beneath everything."""

from collections.abc import Callable
from typing import Any

from textual.screen import Screen

from fool_tui.storage.settings import Settings
from fool_tui.ui.base_app import BaseApp
from fool_tui.ui.theme.palettes import Depth


class FoolApp(BaseApp):
    def __init__(
        self,
        settings: Settings,
        make_screen: Callable[[], Screen[Any]] | None = None,
        *,
        speed: str | None = None,
        unicode: bool = True,
        depth: Depth | None = None,
    ) -> None:
        super().__init__(settings, speed=speed, unicode=unicode, depth=depth)
        self._make_screen = make_screen
        self._has_menu = make_screen is None

    def on_mount(self) -> None:
        self.push_screen((self._make_screen or _menu)())
        if self.settings.problems:
            self.notify("\n".join(self.settings.problems[:3]), severity="warning", timeout=10)

    def leave(self) -> None:
        if self._has_menu or len(self.screen_stack) > 2:
            super().leave()
        else:
            self._has_menu = True
            self.switch_screen(_menu())

    def leave_all(self) -> None:
        while len(self.screen_stack) > 2:
            self.pop_screen()
        if not self._has_menu:
            self.leave()


def _menu() -> Screen[None]:
    from fool_tui.ui.menu.screen import MenuScreen

    return MenuScreen()
