"""The ways to play with friends, by where they are, and the form that opens a LAN game."""

from typing import ClassVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, OptionList, Static
from textual.widgets.option_list import Option

from engine import FoolError
from engine.setup import MAX_NAME, MAX_PLAYERS, MIN_PLAYERS
from fool_tui.lan.addresses import DEFAULT_PORT, MAX_ADDRESS, parse_address
from fool_tui.lan.net.codes import MAX_CODE, new_join_code
from fool_tui.lan.play import JoinRequest, host_game
from fool_tui.table.roster import Roster, usual_name
from fool_tui.ui.menu.reading import Reading, heading_rows
from fool_tui.ui.room.lan_join import JoinScreen
from fool_tui.ui.room.new_game import NewGameScreen
from fool_tui.ui.theme.rows import Row, to_text, wrap
from fool_tui.ui.widgets.guarded_list import GuardedList
from fool_tui.ui.widgets.page import BACK, FORM_KEYS, HELP, KeyBar, Page, sheet
from fool_tui.ui.widgets.picker import Picker, field
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.phrases import sentence

# Under each heading, a way's key, label, note and name.
_WAYS = {
    "In this room": [
        ("p", "Party", "they join with their phones", "party"),
        ("n", "Here", "take turns at this keyboard", "here"),
    ],
    "On this Wi-Fi": [
        ("h", "Host", "each has the game; tell them your code", "host"),
        ("j", "Join", "take a seat at a friend's table", "join"),
        ("w", "Watch", "look on, even once the game has begun", "watch"),
    ],
    "Far away": [("f", "Server", "by ssh or a browser, over days if you like", "far")],
}
_ENTRIES = [entry for entries in _WAYS.values() for entry in entries]
_FAR = {
    "If a friend has a server": "Run the ssh command that they give you, or open their link.",
    "To run one": "On a machine that your friends can reach, run: fool serve",
    "Friends on Linux, a Mac or Windows": "Give them the command and the password that it prints.",
    "Friends with only a phone": "Add --web HOST:PORT, open a table, and send them its link.",
    "If they can't reach your machine": (
        "Rent a small server, open a tunnel, or share a private network such as Tailscale. "
        "The manual's page 'Playing with friends', docs/friends.md, has the steps for each."
    ),
}
_ANNOUNCE = {True: "It shows in lists on this network.", False: "Friends must type the address."}
_USUAL_SEATS = 4


class FriendsScreen(Page[None]):
    DEFAULT_CSS = """
    FriendsScreen OptionList { height: auto; padding: 0; }
    FriendsScreen.-narrow OptionList { width: 13; text-wrap: nowrap; text-overflow: clip; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(key, f"go({way!r})", label, False, tooltip=label)
            for key, label, _, way in _ENTRIES
        ),
        BACK,
        HELP,
    ]

    def compose(self) -> ComposeResult:
        span = self.app.look.span
        options = []
        for where, entries in _WAYS.items():
            options.append(Option(to_text([span(where, "accent")]), disabled=True))
            for key, label, note, way in entries:
                options.append(Option(to_text([span(f"  {key}  {label:<8}{note}")]), id=way))
        ways = GuardedList(*options, markup=False, compact=True)
        yield Vertical(sheet("Where are your friends?", ways), classes="centred")
        yield KeyBar()

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        await self.action_go(event.option_id or "")

    async def action_go(self, way: str) -> None:
        app, name = self.app, usual_name(self.app.settings)
        match way:
            case _ if app.screen is not self:  # an earlier key has led on already
                pass
            case "party":
                from fool_tui.web.party import Party

                with app.reporting():
                    app.enter(await Party.open(name, Roster(hints=True)), replace=True)
            case "here":
                app.switch_screen(NewGameScreen())
            case "host":
                app.switch_screen(HostScreen())
            case "join" | "watch":
                app.switch_screen(JoinScreen(JoinRequest(name, watch=way == "watch")))
            case "far":
                app.push_screen(FarScreen())


class FarScreen(Reading):
    BINDINGS: ClassVar[list[BindingType]] = [BACK]

    def text(self, width: int) -> list[Row]:
        rows: list[Row] = []
        for title, advice in _FAR.items():
            rows += [*heading_rows(self.app.look, title), *wrap([Segment(advice)], width)]
        return rows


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
        self._code = TextBox(new_join_code(), limit=MAX_CODE, id="code")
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
