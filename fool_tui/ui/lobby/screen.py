"""The lobby, from which a guest goes to tables, replays, the ladder and their account."""

import asyncio
import random
from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from fool_tui.server.lobby_place import LOBBY_ACTIONS, LobbyPlace
from fool_tui.storage.recording import Recording
from fool_tui.table.chat import MAX_CHAT
from fool_tui.table.place import Place
from fool_tui.table.room import RoomPlace
from fool_tui.table.updates import Changed, Notice, Said, Update
from fool_tui.ui.lobby.account import AccountScreen, ask_seat_code
from fool_tui.ui.lobby.dialogs import InviteDialog, MessageScreen
from fool_tui.ui.lobby.ladder import LadderScreen
from fool_tui.ui.lobby.panels import Heading, People, Talk
from fool_tui.ui.lobby.sections import Offer
from fool_tui.ui.lobby.tables import Tables
from fool_tui.ui.replay.screen import ReplayScreen
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import COMMANDS, HELP, QUIT, RULES, SETTINGS, Page
from fool_tui.ui.widgets.text_box import TextBox

# Others' news is drawn after a wait that grows with the crowd, and that differs for each guest,
# so that a burst of it costs one redraw and the redraws don't all come at once.
_GATHER_NEWS, _MORE_PER_GUEST = 0.05, 0.02  # seconds
_VERBS = {
    "your_turn": "Play",
    "invited": "Accept",
    "result": "Replay",
    "waiting": "Go",
    "accepted": "Go",
    "open": "Sit down",
    "playing": "Watch",
    "over": "Replay",
}
_REFUSALS = {"invited": "Decline", "accepted": "Withdraw", "result": "Put away"}


class LobbyScreen(Page[None]):
    DEFAULT_CSS = """
    LobbyScreen {
        #lower { height: 27%; min-height: 5; max-height: 14; }
        #talk { padding: 0 1; }
        People { width: 28%; max-width: 40; height: 100%; padding: 0 1; }
        Talk { height: 1fr; }
    }
    LobbyScreen.-narrow People { width: 30%; }
    """
    AUTO_FOCUS = "Tables"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding("enter", f"go({verb!r})", verb, tooltip="Do what fits the chosen row")
            for verb in dict.fromkeys([*_VERBS.values(), "Choose"])
        ),
        Binding("space", "go", show=False),
        *(
            Binding("x", f"decline({verb!r})", verb, tooltip="Take the chosen row off your list")
            for verb in _REFUSALS.values()
        ),
        Binding("r", "rematch", "Rematch", tooltip="Offer the same game again"),
        Binding("w", "watch", "Watch", tooltip="Watch without sitting down"),
        Binding("b", "quick", "Play a bot", False, tooltip="Start a game against a bot"),
        Binding("n", "open", "New table", False, tooltip="Open a table for friends and bots"),
        # With priority, these take effect before the typing that follows them is routed.
        Binding("i", "invite", "Invite", False, priority=True, tooltip="Invite someone by name"),
        Binding("s", "seat", "Seat code", False, priority=True, tooltip="Get a seat by its code"),
        Binding("l", "ladder", "Ladder", tooltip="The best players, and each one's record"),
        Binding("a", "account", "Account", tooltip="Your name, keys and passphrase"),
        Binding("t", "say", "Chat", False, priority=True, tooltip="Talk to everybody in the lobby"),
        Binding("m", "message", "Message", False, tooltip="Read the message of the day"),
        Binding("escape", "hush", "Stop typing"),
        QUIT,
        replace(RULES, show=False),
        replace(SETTINGS, show=False),
        HELP,
        COMMANDS,
    ]

    def __init__(self, place: LobbyPlace) -> None:
        super().__init__()
        self._lobby, self._place = place.lobby, place
        self._heading, self._tables, self._people = Heading(place), Tables(place), People(place)
        welcome = [f"Welcome, {place.guest.name}.", *place.guest.greeting]
        self._talk = Talk([*self._lobby.chat, *map(Notice, welcome)])
        self._box = TextBox(limit=MAX_CHAT, placeholder="Press t to chat")
        self._timer: asyncio.TimerHandle | None = None
        self._stale = False  # whether the lists have changed, and not only the chat

    def compose(self) -> ComposeResult:
        yield self._heading
        yield self._tables
        yield Horizontal(Vertical(self._talk, self._box, id="talk"), self._people, id="lower")
        yield KeyBar()

    def on_mount(self) -> None:
        if self._place.guest.name_taken:
            self.action_account()

    def on_screen_resume(self) -> None:
        self._lobby.subscribe(self._hear)
        self._talk.catch_up(self._lobby.chat)
        self.show_own(from_the_top=True)

    def on_screen_suspend(self) -> None:
        """A hidden lobby hears nothing, and so costs nothing."""
        self._lobby.unsubscribe(self._hear)
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def on_unmount(self) -> None:
        self.on_screen_suspend()

    def on_resize(self, event: events.Resize) -> None:
        self._heading.update(event.size.width)

    def show_own(self, from_the_top: bool = False) -> None:
        """What concerns this guest is drawn at once."""
        self._heading.update(self.app.size.width)
        self._stale = True
        self._redraw(from_the_top)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        typing, entry = self.focused is self._box, self._tables.entry
        if typing or action == "hush":
            return typing and action == "hush"
        if action == "go":
            return parameters in ((), (_VERBS[entry.status] if entry else "Choose",))
        if action == "decline":
            return bool(entry and parameters == (_REFUSALS.get(entry.status),))
        if action == "watch":
            return bool(entry and entry.status in ("open", "invited"))
        if action == "message":
            return bool(self._heading.message)
        return action not in LOBBY_ACTIONS or self._place.refusal(action, entry) is None

    async def action_go(self, _verb: str = "", sit: bool = True) -> None:
        chosen = self._tables.chosen
        if isinstance(chosen, Offer):
            await self.run_action(chosen.action)
        elif (entry := self._tables.entry) and self._on_top:
            with self.app.reporting():
                self._open(await self._place.go(entry, sit))

    async def on_row_list_picked(self) -> None:
        await self.action_go()

    async def action_watch(self) -> None:
        await self.action_go(sit=False)

    def action_decline(self, _verb: str) -> None:
        if entry := self._tables.entry:
            with self.app.reporting():
                self._place.decline(entry)

    async def action_rematch(self) -> None:
        if (entry := self._tables.entry) and self._on_top:
            with self.app.reporting():
                self._open(await self._place.rematch(entry))

    async def action_quick(self) -> None:
        if self._on_top:
            with self.app.reporting():
                self._open(await self._place.quick())

    def action_open(self) -> None:
        if self._on_top:
            with self.app.reporting():
                self._open(self._place.open())

    def action_invite(self) -> None:
        self.app.push_screen(InviteDialog(self._place))

    def action_seat(self) -> None:
        ask_seat_code(self.app, self._place)

    def action_ladder(self) -> None:
        if self._on_top:
            with self.app.reporting():
                self.app.push_screen(LadderScreen(self._place))

    def action_account(self) -> None:
        self.app.push_screen(AccountScreen(self._place))

    def action_message(self) -> None:
        self.app.push_screen(MessageScreen(self._heading.message))

    def action_say(self) -> None:
        self.set_focus(self._box)

    def action_hush(self) -> None:
        self.set_focus(self._tables)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        with self.app.reporting():
            if event.value.strip():
                self._lobby.say(self._place.guest, event.value)
            self._box.clear()
            self._talk.redraw()
            self.action_hush()

    @property
    def _on_top(self) -> bool:
        """A second key can arrive ahead of the screen that the first one opened."""
        return self.app.screen is self

    def _open(self, what: Place | RoomPlace | Recording) -> None:
        if isinstance(what, Recording):
            self.app.push_screen(ReplayScreen(what))
        else:
            self.app.enter(what)

    def _hear(self, update: Update) -> None:
        if isinstance(update, Said | Notice):
            self._talk.note(update)
        self._stale |= isinstance(update, Changed)
        if not self._timer:
            wait = _GATHER_NEWS + _MORE_PER_GUEST * len(self._lobby.guests) * random.uniform(0.5, 1)
            self._timer = asyncio.get_running_loop().call_later(wait, self.call_later, self._redraw)

    def _redraw(self, from_the_top: bool = False) -> None:
        if self._timer:
            self._timer.cancel()
        stale, self._stale, self._timer = self._stale, False, None
        if stale:
            self._tables.update(from_the_top)
            self._people.redraw()
        self._talk.redraw()
