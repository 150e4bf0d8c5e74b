"""Joining a LAN game: the announced ones in a list, or an address to type."""

from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static
from textual.widgets.option_list import Option

from engine import FoolError, Refusal
from engine.setup import MAX_NAME
from fool_tui.lan.addresses import MAX_ADDRESS, parse_address
from fool_tui.lan.errors import NoSeat
from fool_tui.lan.net.codes import MAX_CODE
from fool_tui.lan.net.discovery import Discovery, Sighting, games_among
from fool_tui.lan.net.interfaces import permission_advice
from fool_tui.lan.play import JoinRequest, join_game
from fool_tui.table.roster import DEFAULT_NAME
from fool_tui.ui.room.form import Form
from fool_tui.ui.theme.rows import Row, fit, shorten, to_text
from fool_tui.ui.widgets.guarded_list import GuardedList
from fool_tui.ui.widgets.page import BACK, FORM_KEYS
from fool_tui.ui.widgets.picker import Picker, field
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.phrases import sentence

_ROLES = {False: "Take a seat in the waiting room.", True: "Look on, through any of the players."}
_NO_SEAT = (
    "That game is full or has begun, so Join will let you watch. "
    "If a seat in it is yours, choose Continue in the menu."
)
_WIDTH = 72
_NAME_CELLS = 20


class JoinScreen(Form[None]):
    AUTO_FOCUS = ""
    DEFAULT_CSS = "JoinScreen OptionList { height: auto; max-height: 6; padding: 0; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Join", priority=True, tooltip="Join the game"),
        *FORM_KEYS,
        BACK,
    ]

    def __init__(self, request: JoinRequest, address: str = "") -> None:
        super().__init__()
        self._request = request
        self._games: list[Sighting] = []
        self._discovery = Discovery(request.listen.host if request.listen else "")
        self._status = Static(markup=False, classes="note")
        self._list = GuardedList(markup=False, compact=True, id="games")
        example = "a name, IPv4 or IPv6, with or without a port"
        self._address = TextBox(address, limit=MAX_ADDRESS, placeholder=example, id="address")
        hint = "as your friend's screen shows it"
        self._code = TextBox(request.code or "", limit=MAX_CODE, placeholder=hint, id="code")
        name = "" if request.name == DEFAULT_NAME else request.name
        self._my_name = TextBox(name, limit=MAX_NAME, placeholder=DEFAULT_NAME, id="name")
        self._role = Picker({False: "play", True: "watch"}, request.watch, "role", _ROLES)

    def compose(self) -> ComposeResult:
        return self.frame(
            "Join a game",
            "Join",
            Static("On this network", classes="heading"),
            self._status,
            self._list,
            field("Address", self._address).add_class("gap"),
            field("Code", self._code),
            field("Name", self._my_name),
            field("Come to", self._role),
        )

    def on_mount(self) -> None:
        if self._address.value:
            self._status.update("Not looking, since you gave an address.")
            self._list.display = False
        else:
            self._discovery.on_change = partial(self.call_later, self._list_games)
            self._discovery.search()
            self._list_games()
        self.set_focus(self._code if self._address.value else self._address)

    async def on_unmount(self) -> None:
        await self._discovery.close()

    def _list_games(self) -> None:
        was, problem = self._picked.address if self._picked else None, self._discovery.problem
        was_empty, self._games = not self._games, games_among(self._discovery.sightings)
        self._list.set_options(Option(to_text(self._row(game))) for game in self._games)
        if places := [game.address for game in self._games]:
            self._list.highlighted = places.index(was) if was and was in places else 0
        self._list.display, self._status.display = bool(places), not places
        self._status.update(
            f"Discovery is off, as {problem}. Type the address."
            if problem
            else "Looking for games… Some networks hide them; the address still works"
            f"{permission_advice()}."
        )
        if places and was_empty and self.focused is self._address and not self._address.value:
            self.set_focus(self._list)

    def on_key(self, event: events.Key) -> None:
        """The list doesn't hold on to Down, which leads through the rest of the form."""
        at_end = self._list.highlighted == len(self._games) - 1
        if event.key == "down" and self.focused is self._list and at_end:
            event.stop()
            self.focus_next()

    @on(GuardedList.OptionSelected)
    def _pick(self) -> None:
        if game := self._picked:
            self._address.value = str(game.address)
            self._show_role(has_seat=bool(game.free or self._request.watch))
            self.set_focus(self._code)

    async def submit(self) -> None:
        if self.focused is self._list:
            self._pick()
        elif self._address.value and not self._code.value and self.focused is not self._code:
            self.set_focus(self._code)
        elif not any(worker.node is self and not worker.is_finished for worker in self.workers):
            self.run_worker(self._join())

    @property
    def _picked(self) -> Sighting | None:
        return None if self._list.highlighted is None else self._games[self._list.highlighted]

    def _row(self, game: Sighting) -> Row:
        span = self.app.look.span
        title = game._replace(name=shorten(game.name, _NAME_CELLS)).title
        return fit([*fit([span(f" {title}")], 44), span(str(game.address))], _WIDTH)

    def _show_role(self, has_seat: bool) -> None:
        self._role.show(self._request.watch or not has_seat)
        self.tell("" if has_seat else _NO_SEAT, "note")

    async def _join(self) -> None:
        name = self._my_name.value or DEFAULT_NAME
        request = self._request._replace(name=name, code=self._code.value, watch=self._role.value)
        try:
            if not self._address.value.strip():
                raise Refusal("pick a game, or type the address that its opener sees")
            address = parse_address(self._address.value)
            self.tell(f"Knocking at {address}…", "note")
            room = await join_game(address, request)
        except NoSeat:
            self._show_role(has_seat=False)
        except FoolError as error:
            self.tell(sentence(error))
        else:
            while self.app.screen is not self:  # the palette, say, opened meanwhile
                self.app.pop_screen()
            self.app.enter(room.game or room, replace=True)
