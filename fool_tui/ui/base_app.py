"""The screens that any screen can open. Each loads when it is first wanted."""

import contextvars
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from fool_tui.ui.themed_app import ThemedApp

if TYPE_CHECKING:  # the menu and replays start without the table
    from fool_tui.table.place import Place


def screen_for(place: "Place[Any]") -> Screen[None]:
    from fool_tui.table.views import GameView

    if isinstance(place.view(), GameView):
        from fool_tui.ui.game.screen import GameScreen

        return GameScreen(place)
    from fool_tui.ui.room.screen import RoomScreen

    return RoomScreen(place)


class BaseApp(ThemedApp):
    """The app at home and the app of an SSH guest are both built on this."""

    def on_load(self) -> None:
        self._own_context = contextvars.copy_context()

    def enter(self, place: "Place[Any]", replace: bool = False) -> None:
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
