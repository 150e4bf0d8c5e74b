"""The screens that any screen can open. Each loads when it is first wanted."""

from fool_tui.table.base import Table
from fool_tui.table.room import Room
from fool_tui.ui.themed_app import ThemedApp


class BaseApp(ThemedApp):
    """The app at home and the app of an SSH guest are both built on this."""

    def enter(self, place: Table | Room, replace: bool = False) -> None:
        show = self.switch_screen if replace else self.push_screen
        if isinstance(place, Table):
            from fool_tui.ui.game.screen import GameScreen

            show(GameScreen(place))
        else:
            from fool_tui.ui.room.screen import RoomScreen

            show(RoomScreen(place))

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
