"""The lobby, from which a guest goes to tables and replays."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Input

from fool_tui.server.archive import read_past
from fool_tui.server.games import HostedGame
from fool_tui.server.guest import Guest
from fool_tui.server.lobby import Lobby
from fool_tui.storage.library import Summary
from fool_tui.table.chat import MAX_CHAT
from fool_tui.table.room import Room
from fool_tui.table.updates import Notice, Said, Update
from fool_tui.ui.lobby.widgets import Heading, People, Tables
from fool_tui.ui.replay.screen import ReplayScreen
from fool_tui.ui.widgets.chat import ChatView
from fool_tui.ui.widgets.dialogs import Ask
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import COMMANDS, HELP, QUIT, RULES, SETTINGS, Page
from fool_tui.ui.widgets.text_box import TextBox

_GATHER_NEWS = 0.1  # seconds, so that a crowd's coming and going costs few redraws


class LobbyScreen(Page[None]):
    DEFAULT_CSS = """
    LobbyScreen {
        Heading { height: 1; }
        .pane { border: round $road; border-title-color: $accent; border-title-style: bold; }
        #upper { height: 3fr; }
        #people { width: 28%; min-width: 22; max-width: 40; padding: 0 1; }
        #talk { height: 2fr; padding: 0 1; }
        People, ChatView { height: 1fr; }
    }
    """
    AUTO_FOCUS = "Tables"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "go", "Go", tooltip="Go to the chosen table"),
        Binding("n", "open", "New table", tooltip="Open a table for friends and bots"),
        Binding("w", "watch", "Watch", show=False, tooltip="Watch without sitting down"),
        # With priority, these take effect before the typing that follows them is routed.
        Binding("t", "chat", "Chat", priority=True, tooltip="Talk to everybody in the lobby"),
        Binding("s", "code", "Seat code", priority=True, tooltip="Get a seat back by its code"),
        Binding("escape", "hush", "Stop typing"),
        QUIT,
        RULES,
        SETTINGS,
        HELP,
        COMMANDS,
    ]

    def __init__(self, lobby: Lobby, guest: Guest) -> None:
        super().__init__()
        self._lobby, self._guest = lobby, guest
        self._tables, self._people = Tables(lobby, guest), People(lobby, guest)
        self._heading = Heading(lobby, guest)
        self._chat = ChatView([Notice(f"Welcome, {guest.name}."), *lobby.chat])
        self._box = TextBox(limit=MAX_CHAT, placeholder="Press t to chat")
        self._stale = False

    def compose(self) -> ComposeResult:
        yield self._heading
        people = _pane("Here", "people", self._people)
        yield Horizontal(_pane("Tables", "tables", self._tables), people, id="upper")
        yield _pane("Chat", "talk", self._chat, self._box)
        yield KeyBar()

    def on_mount(self) -> None:
        self._lobby.subscribe(self._take)
        if games := self._lobby.games_of(self._guest):
            self._go_to(games[0])

    def on_unmount(self) -> None:
        self._lobby.unsubscribe(self._take)

    def on_screen_resume(self) -> None:
        self._redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        typing = self.focused is self._box
        return {"hush": typing, "chat": not typing, "code": not typing}.get(action, True)

    async def action_go(self, sit: bool = True) -> None:
        if self.app.screen is not self:  # a second key, ahead of the screen that the first opened
            return
        with self.app.reporting():
            match entry := self._tables.chosen:
                case Room():
                    self.app.enter(self._lobby.enter(entry, self._guest, sit))
                case HostedGame():
                    self._go_to(entry)
                case Summary():
                    self.app.push_screen(ReplayScreen(await read_past(entry)))
                case _ if sit:
                    self.action_open()

    async def on_row_list_picked(self) -> None:
        await self.action_go()

    async def action_watch(self) -> None:
        await self.action_go(sit=False)

    def action_open(self) -> None:
        if self.app.screen is self:
            with self.app.reporting():
                self.app.enter(self._lobby.open_table(self._guest))

    def action_code(self) -> None:
        question = "Type the seat code that you were shown, such as abcd-2345."
        self.app.push_screen(Ask("Take seat", question, str), self._redeem)

    def action_chat(self) -> None:
        self.set_focus(self._box)

    def action_hush(self) -> None:
        self.set_focus(self._tables)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        with self.app.reporting():
            if event.value.strip():
                self._lobby.say(self._guest, event.value)
            self._box.clear()
            self.action_hush()

    async def _redeem(self, typed: str | None) -> None:
        if typed:
            with self.app.reporting():
                self._go_to(await self._lobby.redeem(self._guest, typed))

    def _go_to(self, game: HostedGame) -> None:
        self.app.enter(game.place_for(self._guest))

    def _take(self, update: Update) -> None:
        if isinstance(update, Said):
            self._chat.add(update)
        elif self.is_current and not self._stale:
            self._stale = True
            asyncio.get_running_loop().call_later(_GATHER_NEWS, self.call_later, self._redraw)

    def _redraw(self) -> None:
        self._stale = False
        self._tables.update()
        self._heading.redraw()
        self._people.redraw()


def _pane(title: str, id: str, *children: Widget) -> Vertical:
    pane = Vertical(*children, id=id, classes="pane")
    pane.border_title = title
    return pane
