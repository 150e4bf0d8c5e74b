"""The app as a guest has it: the lobby beneath everything, and their news on any screen."""

from collections import deque
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from fool_tui.server.commands import Go
from fool_tui.server.views import LobbyView
from fool_tui.storage.settings import Settings
from fool_tui.table.place import Place
from fool_tui.table.updates import Notice, Update, Waiting
from fool_tui.table.views import GameView
from fool_tui.ui.app import BaseApp
from fool_tui.ui.lobby.screen import LobbyScreen
from fool_tui.ui.theme.look import Depth

_NOTICE_SECONDS = 10
_NEXT = "Go to the next game that waits for you"


class LobbyApp(BaseApp):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "next_game", "Next game", tooltip=_NEXT),
        # For where j is taken, as in a chat line.
        Binding("ctrl+n", "next_game", show=False, priority=True, system=True),
    ]

    def __init__(
        self, place: Place[LobbyView], settings: Settings, *, unicode: bool, depth: Depth
    ) -> None:
        super().__init__(settings, unicode=unicode, depth=depth, guest=True)
        self._place = place
        self._waiting: tuple[str, ...] = ()  # the ids of the games in which it is the guest's turn
        self._notices: deque[Notice] = deque(maxlen=3)  # a burst of them is shown as one
        self._is_due = self._was_offered = False

    def on_mount(self) -> None:
        self.push_screen(LobbyScreen(self._place))
        self._place.subscribe(self._hear)
        self._place.start()

    async def on_unmount(self) -> None:
        self._place.unsubscribe(self._hear)
        await self._place.close()

    def ssh_command(self) -> str:
        return self._place.view().ssh_command

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_game" or any(id != _game_on(self.screen) for id in self._waiting)

    async def action_next_game(self) -> None:
        """The games take turns, unless the one that is open waits behind another screen."""
        ids, stack = self._waiting, self.screen_stack
        open_game = _game_on(stack[2]) if len(stack) > 2 else None
        if not any(id != _game_on(self.screen) for id in ids):
            return
        self.clear_notifications()
        is_hidden = open_game in ids and len(stack) > 3
        while len(self.screen_stack) > 3:
            self.pop_screen()
        if not is_hidden:
            id = ids[(ids.index(open_game) + 1) % len(ids) if open_game in ids else 0]
            with self.reporting():
                if isinstance(place := await self._place.do(Go(id)), Place):
                    self.enter(place, replace=len(stack) > 2)

    def _hear(self, update: Update) -> None:
        if isinstance(update, Waiting):
            self._waiting = update.ids
        elif isinstance(update, Notice) and (not update.aside or self._is_hidden(update.your_turn)):
            self._notices.append(update)
        else:
            return
        if not self._is_due:
            self._is_due = True
            self.call_later(self._catch_up)

    def _is_hidden(self, id: str | None) -> bool:
        """Whether that game is open, but beneath another screen."""
        return id is not None and id in map(_game_on, self.screen_stack[:-1])

    def _show(self, notices: list[Notice]) -> None:
        text = " ".join(dict.fromkeys(notice.text for notice in notices))
        lobby = self.screen if isinstance(self.screen, LobbyScreen) else None
        invitations = [notice.invitation for notice in notices if notice.invitation]
        if invitations and lobby and lobby.point_at(invitations[-1]):
            text += " Press Enter to accept, or x to decline."
        elif invitations:
            text += " To accept, press Enter on its row in the lobby."
        if any(notice.your_turn for notice in notices):
            if lobby and len(self._waiting) == 1 and not invitations:
                lobby.point_at(self._waiting[0])
            j = self.screen.active_bindings.get("j")
            text += f" Press {'j' if j and j.node is self else 'Ctrl-N'}."
        if self.settings.bell and any(each.your_turn or each.invitation for each in notices):
            self.bell()
        self.notify(text, timeout=_NOTICE_SECONDS)

    def _catch_up(self) -> None:
        """The guest has news, or their own games, name or settings have changed."""
        self._is_due, offered = False, self.check_action("next_game", ())
        if self._wanted_look() is not self.look:
            self.apply_look()
        if isinstance(self.screen, LobbyScreen) and self.screen.is_mounted:
            self.screen.show_own()
        elif offered != self._was_offered:
            self.screen.refresh_bindings()
        self._was_offered = offered
        if self._notices:
            self._show(list(self._notices))
            self._notices.clear()


def _game_on(screen: Screen[Any]) -> str | None:
    game = getattr(screen, "game", None)
    return game.recording.header.id if isinstance(game, GameView) else None
