"""The lobby, from which a guest goes to tables, replays, the ladder and their account."""

import asyncio
import random
import time
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from fool_tui.server import commands as c
from fool_tui.server.replies import AccountReply, LadderReply
from fool_tui.server.views import LobbyView
from fool_tui.table.chat import MAX_CHAT
from fool_tui.table.commands import Command, Say, tag_of, with_argument
from fool_tui.table.place import Place
from fool_tui.table.updates import Changed, Notice, Replay, Said, Update
from fool_tui.ui.lobby.account import AccountScreen
from fool_tui.ui.lobby.invite import InviteDialog
from fool_tui.ui.lobby.ladder import LadderScreen
from fool_tui.ui.lobby.panels import OFFERS, Heading, People, Tables, Talk
from fool_tui.ui.menu.offers import Offer
from fool_tui.ui.menu.reading import Reading
from fool_tui.ui.replay.screen import ReplayScreen
from fool_tui.ui.widgets.dialogs import Ask, confirm
from fool_tui.ui.widgets.page import COMMANDS, HELP, QUIT, RULES, SETTINGS, KeyBar, Page
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.rules import Section

# Others' news is drawn after a wait that grows with the crowd, and that differs for each guest,
# so that a burst of it costs one redraw and the redraws don't all come at once.
_GATHER_NEWS, _MORE_PER_GUEST = 0.05, 0.02  # seconds
_BUSY_SECONDS = 3  # after a key or a click, in which news leaves the cursor alone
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
_COMMANDS = {tag_of(kind): kind for kind in c.LOBBY_COMMANDS}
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
            Binding("x", f"row('decline', {verb!r})", verb, tooltip="Take the row off your list")
            for verb in _REFUSALS.values()
        ),
        Binding("x", "discard", "Throw away", tooltip="Delete this game against bots"),
        Binding("r", "row('rematch')", "Rematch", tooltip="Offer the same game again"),
        Binding("w", "row('watch')", "Watch", tooltip="Watch without sitting down"),
        # With priority, these take effect before the typing that follows them is routed.
        *(replace(offer.binding, priority=True) for offer in OFFERS),
        Binding("s", "seat", "Seat code", False, priority=True, tooltip="Get a seat by its code"),
        Binding("l", "do('ladder')", "Ladder", tooltip="The best players, and each one's record"),
        Binding("a", "do('account')", "Account", tooltip="Your name, keys and passphrase"),
        Binding("t", "say", "Chat", False, priority=True, tooltip="Talk to everybody in the lobby"),
        Binding("m", "message", "Message", False, tooltip="Read the message of the day"),
        Binding("escape", "hush", "Stop typing"),
        QUIT,
        replace(RULES, show=False),
        replace(SETTINGS, show=False),
        HELP,
        COMMANDS,
    ]

    def __init__(self, place: Place[LobbyView]) -> None:
        super().__init__()
        self._place, self._lobby = place, place.view()
        self._heading, self._tables, self._people = Heading(self._lobby), Tables(), People()
        welcome = [f"Welcome, {self._lobby.you}.", *self._lobby.greeting]
        self._talk = Talk([*self._lobby.chat, *map(Notice, welcome)])
        self._box = TextBox(limit=MAX_CHAT, placeholder="Press t to chat")
        self._timer: asyncio.TimerHandle | None = None
        self._busy_until = 0.0
        self._stale = False  # whether the lists have changed, and not only the chat

    def compose(self) -> ComposeResult:
        yield self._heading
        yield self._tables
        yield Horizontal(Vertical(self._talk, self._box, id="talk"), self._people, id="lower")
        yield KeyBar()

    async def on_mount(self) -> None:
        if self._lobby.name_taken:
            await self._do(c.ShowAccount())

    def on_screen_resume(self) -> None:
        self._place.subscribe(self._hear)
        self.show_own(from_the_top=True)
        self._talk.catch_up(self._lobby.chat)

    def on_screen_suspend(self) -> None:
        """A hidden lobby hears nothing, and so costs nothing."""
        self._place.unsubscribe(self._hear)
        self._stop_timer()

    on_unmount = on_screen_suspend

    def on_resize(self, event: events.Resize) -> None:
        self._heading.update(self._lobby, event.size.width)

    def show_own(self, from_the_top: bool = False) -> None:
        """What concerns this guest is drawn at once."""
        self._stale = True
        self._redraw(from_the_top)
        self._heading.update(self._lobby, self.app.size.width)

    def on_key(self) -> None:
        self._busy_until = time.monotonic() + _BUSY_SECONDS

    on_mouse_down = on_key

    def point_at(self, id: str) -> bool:
        """Put the cursor on a row that has come, unless the guest is busy. Say whether it is on."""
        if self.focused is not self._box and time.monotonic() > self._busy_until:
            self._tables.wanted = id
            self.show_own()
        return self.focused is self._tables and self._tables.wanted == id

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        typing, entry = self.focused is self._box, self._tables.entry
        if typing or action == "hush":
            return typing and action == "hush"
        if action == "go":
            return parameters in ((), (_VERBS[entry.status] if entry else "Choose",))
        if action == "discard":
            return bool(entry and c.Discard in entry.commands)
        if action == "row":
            is_same_as_enter = entry and entry.status == "playing"
            if not entry or is_same_as_enter or _COMMANDS[str(parameters[0])] not in entry.commands:
                return False
            return parameters[1:] in ((), (_REFUSALS.get(entry.status),))
        return action != "message" or bool(self._lobby.message)

    @on(Tables.Picked)
    async def action_go(self, _verb: object = "") -> None:
        if isinstance(chosen := self._tables.chosen, Offer):
            await self.run_action(chosen.action)
        else:
            await self.action_row("go")

    async def action_row(self, tag: str, _verb: str = "") -> None:
        if entry := self._tables.entry:
            self.app.clear_notifications()  # one may say which key to press here
            await self._do(with_argument(_COMMANDS[tag], entry.id))

    async def action_do(self, tag: str) -> None:
        await self._do(_COMMANDS[tag]())

    def action_discard(self) -> None:
        if entry := self._tables.entry:
            question = f"Throw away your game with {entry.who}? It is deleted, and doesn't count."
            discard = partial(self.call_later, self._do, c.Discard(entry.id))
            confirm(self.app, "Throw away", question, discard)

    def action_invite(self) -> None:
        self.app.push_screen(InviteDialog(self._place))

    def action_seat(self) -> None:
        async def redeem(code: str) -> None:
            if isinstance(table := await self._place.do(c.TakeSeat(code)), Place):
                self.call_later(self.app.enter, table)  # once the question has closed

        question = "Type the seat code that you were shown, such as abcd-2345."
        self.app.push_screen(Ask("Take seat", question, redeem))

    def action_message(self) -> None:
        message = "\n".join(self._lobby.message)
        self.app.push_screen(Reading(Section("Message of the day", [message], [])))

    def action_say(self) -> None:
        self.set_focus(self._box)

    def action_hush(self) -> None:
        self.set_focus(self._tables)

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        with self.app.reporting():
            if event.value.strip():
                await self._place.do(Say(event.value))
            self._box.clear()
            self._talk.redraw()
            self.action_hush()

    async def _do(self, command: Command) -> None:
        """Give a command, and open the screen for what it brings."""
        if self.app.screen is not self:  # a second key came ahead of the screen that one opened
            return
        with self.app.reporting():
            match await self._place.do(command):
                case Place() as place:
                    self.app.enter(place)
                case Replay(recording=recording):
                    self.app.push_screen(ReplayScreen(recording))
                case LadderReply() as ladder:
                    self.app.push_screen(LadderScreen(self._place, ladder))
                case AccountReply() as account:
                    self.app.push_screen(AccountScreen(self._place, account))

    def _hear(self, update: Update) -> None:
        match update:
            case Said() | Notice(aside=True, your_turn=None):
                self._talk.note(update)
            case Changed():
                self._stale = True
            case _:  # the guest's own news, which the app shows
                return
        if not self._timer:
            wait = _GATHER_NEWS + _MORE_PER_GUEST * len(self._lobby.people) * random.uniform(0.5, 1)
            self._timer = asyncio.get_running_loop().call_later(wait, self.call_later, self._redraw)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _redraw(self, from_the_top: bool = False) -> None:
        self._stop_timer()
        if self._stale:
            self._lobby, self._stale = self._place.view(), False
            self._tables.update(self._lobby, from_the_top)
            self._people.people = self._lobby.people
            self._people.redraw()
        self._talk.redraw()
