"""The app as a guest has it: the lobby beneath everything, and their news on any screen."""

from collections import deque
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.table.place import Place
from fool_tui.table.updates import Notice, Update
from fool_tui.ui.base_app import BaseApp
from fool_tui.ui.lobby.screen import LobbyScreen
from fool_tui.ui.theme.palettes import Depth

_NOTICE_SECONDS = 10
_NEXT = "Go to the next game that waits for you"


class LobbyApp(BaseApp):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "next_game", "Next game", tooltip=_NEXT),
        # For where j is taken, as in a chat line.
        Binding("ctrl+n", "next_game", show=False, priority=True, system=True),
    ]

    def __init__(self, place: LobbyPlace, *, unicode: bool, depth: Depth) -> None:
        super().__init__(place.guest.settings, unicode=unicode, depth=depth, guest=True)
        self._place = place
        self._waiting: list[str] = []  # the ids of the games in which it is the guest's turn
        self._notices: deque[Notice] = deque(maxlen=3)  # a burst of them is shown as one
        self._is_due = False

    def on_mount(self) -> None:
        self.push_screen(LobbyScreen(self._place))
        self._place.guest.subscribe(self._hear)
        self._catch_up()

    async def on_unmount(self) -> None:
        self._place.guest.unsubscribe(self._hear)
        await self._place.close()

    def ssh_command(self) -> str:
        return self._place.guest.ssh_command

    def leave_all(self) -> None:
        while len(self.screen_stack) > 2:
            self.pop_screen()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_game" or any(id != _game_on(self.screen) for id in self._waiting)

    def action_next_game(self) -> None:
        """The games take turns, unless the one that is open waits behind another screen."""
        waiting, stack = self._place.waiting(), self.screen_stack
        ids, open_game = [game.id for game in waiting], len(stack) > 2 and _game_on(stack[2])
        if not any(id != _game_on(self.screen) for id in ids):
            return
        self.clear_notifications()
        is_hidden = open_game in ids and len(stack) > 3
        while len(self.screen_stack) > 3:
            self.pop_screen()
        if not is_hidden:
            game = waiting[(ids.index(open_game) + 1) % len(ids) if open_game in ids else 0]
            self.enter(game.place_for(self._place.guest), replace=len(stack) > 2)

    def _hear(self, update: Update) -> None:
        if isinstance(update, Notice) and not self._is_in_sight(update.your_turn):
            self._notices.append(update)
        if not self._is_due:
            self._is_due = True
            self.call_later(self._catch_up)

    def _is_in_sight(self, id: str | None) -> bool:
        """Whether that game is on the screen, or its screen is about to open."""
        if id is None:
            return False
        if id in map(_game_on, self.screen_stack):
            return id == _game_on(self.screen)
        game = self._place.lobby.games.find(id)
        return bool(game and any(place.person is self._place.guest for place in game.table.places))

    def _show(self, notices: list[Notice]) -> None:
        text = " ".join(dict.fromkeys(notice.text for notice in notices))
        if any(notice.your_turn for notice in notices):
            j = self.screen.active_bindings.get("j")
            text += f" Press {'j' if j and j.node is self else 'Ctrl-N'}."
            if self.settings.bell:
                self.bell()
        self.notify(text, timeout=_NOTICE_SECONDS)

    def _catch_up(self) -> None:
        """The guest has news, or their own games, name or settings have changed."""
        self._is_due, offered = False, self.check_action("next_game", ())
        self._waiting = [game.id for game in self._place.waiting()]
        if self._wanted_look() is not self.look:
            self.apply_look()
        if isinstance(self.screen, LobbyScreen) and self.screen.is_mounted:
            self.screen.show_own()
        elif offered != self.check_action("next_game", ()):
            self.screen.refresh_bindings()
        if self._notices:
            self._show(list(self._notices))
            self._notices.clear()


def _game_on(screen: Screen[Any]) -> str | None:
    place = getattr(screen, "place", None)
    return place.recording.header.id if isinstance(place, Place) else None
