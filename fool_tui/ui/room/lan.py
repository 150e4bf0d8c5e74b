"""The menu's way into a LAN game, and the form that opens one."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, OptionList, Static
from textual.widgets.option_list import Option

from engine import FoolError
from engine.setup import MAX_NAME, MAX_PLAYERS, MIN_PLAYERS
from fool_tui.lan.addresses import DEFAULT_PORT, MAX_ADDRESS, parse_address
from fool_tui.lan.net.codes import MAX_CODE, new_code
from fool_tui.lan.play import JoinRequest, host_game
from fool_tui.table.roster import Roster, usual_name
from fool_tui.ui.room.lan_join import JoinScreen
from fool_tui.ui.theme.rows import to_text
from fool_tui.ui.widgets.guarded_list import GuardedList
from fool_tui.ui.widgets.page import BACK, FORM_KEYS, HELP, KeyBar, Page, sheet
from fool_tui.ui.widgets.picker import Picker, field
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.phrases import sentence

_ENTRIES = [
    ("h", "Host", "open a table, and tell your friends its code", "host"),
    ("j", "Join", "take a seat at a friend's table", "join(False)"),
    ("w", "Watch", "look on, even once the game has begun", "join(True)"),
]
_ABOUT = (
    "Two to six terminals play as equals. Everyone has a share in each throw, so nobody "
    "need trust the dice, and the game outlives whoever opened it."
)
_ANNOUNCE = {True: "It shows in lists on this network.", False: "Friends must type the address."}
_USUAL_SEATS = 4


class LanScreen(Page[None]):
    DEFAULT_CSS = """
    LanScreen OptionList { height: auto; padding: 0; }
    LanScreen.-narrow OptionList { width: 12; text-wrap: nowrap; text-overflow: clip; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, action, label, False, tooltip=label) for key, label, _, action in _ENTRIES),
        BACK,
        HELP,
    ]

    def compose(self) -> ComposeResult:
        span = self.app.look.span
        options = [
            Option(to_text([span(f"  {key}  {label:<8}{note}")]), id=action)
            for key, label, note, action in _ENTRIES
        ]
        entries = GuardedList(*options, markup=False, compact=True, classes="gap")
        yield Vertical(
            sheet("LAN game", Static(_ABOUT, classes="note"), entries), classes="centred"
        )
        yield KeyBar()

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        await self.run_action(event.option_id or "")

    def action_host(self) -> None:
        if self.app.screen is self:
            self.app.switch_screen(HostScreen())

    def action_join(self, watch: bool) -> None:
        if self.app.screen is self:
            self.app.switch_screen(
                JoinScreen(JoinRequest(usual_name(self.app.settings), watch=watch))
            )


class HostScreen(Page[None]):
    AUTO_FOCUS = "#name"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", priority=True, tooltip="Open the waiting room"),
        *FORM_KEYS,
        BACK,
    ]

    def compose(self) -> ComposeResult:
        counts = {count: str(count) for count in range(MIN_PLAYERS, MAX_PLAYERS + 1)}
        notes = dict.fromkeys(counts, "You can start with fewer, or seat bots.")
        self._my_name = TextBox(usual_name(self.app.settings), limit=MAX_NAME, id="name")
        self._seats = Picker(counts, _USUAL_SEATS, "seats", notes)
        self._code = TextBox(new_code(), limit=MAX_CODE, id="code")
        self._announce = Picker({True: "yes", False: "no"}, True, "announce", _ANNOUNCE)
        everywhere = f"every network, port {DEFAULT_PORT}"
        self._listen = TextBox(limit=MAX_ADDRESS, placeholder=everywhere, id="listen")
        self._problem = Static(markup=False, classes="problem gap")
        buttons = Button("Open the table", id="open"), Button("Back", id="back")
        form = sheet(
            "Host a game",
            field("Name", self._my_name),
            field("Seats", self._seats),
            field("Code", self._code).add_class("gap"),
            field("Announce", self._announce),
            field("Listen on", self._listen),
            Static("The board and house rules are set in the waiting room.", classes="note gap"),
            self._problem,
            Horizontal(*buttons, classes="buttons"),
        )
        yield Vertical(form, classes="centred")
        yield KeyBar()

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self.action_open()

    async def action_open(self) -> None:
        if self.app.screen is not self:
            return
        if self.focused and self.focused.id == "back":
            self.action_back()
            return
        try:
            typed = self._listen.value.strip()
            room = await host_game(
                self._my_name.value,
                Roster((None,) * self._seats.value),
                listen=parse_address(typed, listening=True) if typed else None,
                code=self._code.value,
                announce=self._announce.value,
            )
        except FoolError as error:
            self._problem.update(sentence(error))
        else:
            self.app.enter(room, replace=True)
