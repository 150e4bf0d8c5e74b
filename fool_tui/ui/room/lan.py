"""The ways to play with friends, by where they are, and the form that opens a LAN game."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from engine.setup import MAX_NAME, MAX_PLAYERS, MIN_PLAYERS
from fool_tui.lan.addresses import DEFAULT_PORT, MAX_ADDRESS, parse_address
from fool_tui.lan.net.codes import MAX_CODE, new_join_code
from fool_tui.lan.play import JoinRequest, host_game
from fool_tui.table.roster import Roster, usual_name
from fool_tui.ui.menu.offers import Offer, Offers
from fool_tui.ui.menu.reading import Reading
from fool_tui.ui.room.form import Form
from fool_tui.ui.room.lan_join import JoinScreen
from fool_tui.ui.room.new_game import NewGameScreen
from fool_tui.ui.widgets.page import BACK, FORM_KEYS, HELP, Page, centred, sheet
from fool_tui.ui.widgets.picker import Picker, field
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.rules import Section

_WAYS: list[Offer | str] = [
    "In this room",
    Offer("p", "Party", "they join with their phones", "go('party')"),
    Offer("n", "Here", "take turns at this keyboard", "go('here')"),
    "On this Wi-Fi",
    Offer("h", "Host", "each has the game; tell them your code", "go('host')"),
    Offer("j", "Join", "take a seat at a friend's table", "go('join')"),
    Offer("w", "Watch", "look on, even once the game has begun", "go('watch')"),
    "Far away",
    Offer("f", "Server", "by ssh or a browser, over days if you like", "go('far')"),
]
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
    DEFAULT_CSS = "FriendsScreen.-narrow Offers { width: 13; text-overflow: clip; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(way.binding for way in _WAYS if isinstance(way, Offer)),
        BACK,
        HELP,
    ]

    def compose(self) -> ComposeResult:
        return centred(sheet("Where are your friends?", Offers()))

    def on_mount(self) -> None:
        self.query_one(Offers).show(_WAYS, 8)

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
                app.push_screen(Reading(*(Section(case, [how], []) for case, how in _FAR.items())))


class HostScreen(Form[None]):
    AUTO_FOCUS = "#name"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Open", priority=True, tooltip="Open the waiting room"),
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
        return self.frame(
            "Host a game",
            "Open the table",
            field("Name", self._my_name),
            field("Seats", self._seats),
            field("Code", self._code).add_class("gap"),
            field("Announce", self._announce),
            field("Listen on", self._listen),
            Static("The board and house rules are set in the waiting room.", classes="note gap"),
        )

    async def submit(self) -> None:
        typed = self._listen.value.strip()
        room = await host_game(
            self._my_name.value,
            Roster((None,) * self._seats.value),
            listen=parse_address(typed, listening=True) if typed else None,
            code=self._code.value,
            announce=self._announce.value,
        )
        self.app.enter(room, replace=True)
