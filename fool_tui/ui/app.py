"""The screens that any screen can open, each loaded when it is wanted, and the app at home."""

import contextvars
from collections.abc import Callable
from typing import Any

from textual.screen import Screen

from fool_tui.storage.settings import Settings
from fool_tui.table.place import Place
from fool_tui.table.views import GameView
from fool_tui.ui.themed_app import ThemedApp

MakeScreen = Callable[[], Screen[Any]]


def screen_for(place: Place[Any]) -> Screen[None]:
    if isinstance(place.view(), GameView):
        from fool_tui.ui.game.screen import GameScreen

        return GameScreen(place)
    from fool_tui.ui.room.screen import RoomScreen

    return RoomScreen(place)


class BaseApp(ThemedApp):
    """The app at home and the app of an SSH guest are both built on this."""

    def on_load(self) -> None:
        self._own_context = contextvars.copy_context()

    def enter(self, place: Place[Any], replace: bool = False) -> None:
        # In the caller's context, the new screen would keep the one before it alive.
        show = self.switch_screen if replace else self.push_screen
        self._own_context.copy().run(show, screen_for(place))

    def action_command_palette(self) -> None:
        from fool_tui.ui.menu.commands import Commands

        if not isinstance(self.screen, Commands):
            self.push_screen(Commands())

    def action_help(self) -> None:
        from fool_tui.ui.menu.reading import HelpScreen

        self.push_screen(HelpScreen(self.screen))

    def action_rules(self) -> None:
        from fool_tui.ui.menu.reading import RulesScreen

        self.push_screen(RulesScreen(getattr(self.screen, "setup", None)))

    def action_settings(self) -> None:
        from fool_tui.ui.menu.settings import SettingsScreen

        self.push_screen(SettingsScreen())


class FoolApp(BaseApp):
    """As its owner runs it, with the menu beneath everything."""

    def __init__(self, settings: Settings, make_screen: MakeScreen | None, **options: Any) -> None:
        super().__init__(settings, **options)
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
        super().leave_all()
        if not self._has_menu:
            self.leave()


def _menu() -> Screen[None]:
    from fool_tui.ui.menu.screen import MenuScreen

    return MenuScreen()
