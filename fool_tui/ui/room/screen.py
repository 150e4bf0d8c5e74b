"""The waiting room of a LAN game or of a table on the SSH server."""

from typing import ClassVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.widgets import Button, Input

from engine.setup import BOT_LEVELS, MAX_NAME, MAX_PLAYERS, PAWNS
from fool_tui.table import updates
from fool_tui.table.room import Room
from fool_tui.ui.game.screen import GameScreen
from fool_tui.ui.room.game_form import PAWN_LABELS, GameForm
from fool_tui.ui.theme.rows import Row, wrap
from fool_tui.ui.widgets.chat import ChatView
from fool_tui.ui.widgets.feed import Fed, Feed
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import BACK, FORM_KEYS, Page, sheet
from fool_tui.ui.widgets.painted import Lines
from fool_tui.ui.widgets.picker import Picker, field
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.phrases import sentence

_FILLINGS: dict[str | None, str] = {None: "open"} | {level: f"{level} bot" for level in BOT_LEVELS}
_HINTS = {False: "Nobody sees winning chances.", True: "Everyone may see winning chances."}


class RoomScreen(Page[None]):
    """Gives way to the game when it begins. Leaving before that closes the room."""

    AUTO_FOCUS = "#say"
    DEFAULT_CSS = """
    RoomScreen ChatView { height: 1fr; border-top: solid $road; }
    RoomScreen .seat Lines { width: 1fr; }
    RoomScreen #name { margin-right: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [*FORM_KEYS, BACK]

    def __init__(self, room: Room) -> None:
        super().__init__()
        self.room = room
        self._feed = Feed(room, self)
        self._playing = self._full = False
        self._invitation = Lines()
        self._occupants = [Lines() for _ in range(MAX_PLAYERS)]
        self._fillings = [Picker(_FILLINGS, None, f"seat-{n + 1}") for n in range(MAX_PLAYERS)]
        self._seats = [
            field(f"Seat {seat + 1}", *controls).add_class("seat")
            for seat, controls in enumerate(zip(self._occupants, self._fillings, strict=True))
        ]
        self._my_name = TextBox(limit=MAX_NAME, id="name")
        self._pawn = Picker(PAWN_LABELS, PAWNS[0], "pawn")
        self._me = field("You", self._my_name, self._pawn)
        self._hints = Picker({False: "off", True: "on"}, room.hints, "hints", _HINTS)
        self._chat = ChatView(room.chat)
        self._say = TextBox(limit=updates.MAX_CHAT, placeholder="Say something", id="say")
        self._start = Button("Start now", id="start")

    def compose(self) -> ComposeResult:
        self._game = GameForm(self.room.board, self.room.rules, self.app.guest)
        buttons = Horizontal(self._start, Button("Leave", id="leave"), classes="buttons")
        yield Vertical(
            sheet(
                "Waiting room",
                self._invitation,
                *self._seats,
                self._me.add_class("gap"),
                self._game,
                field("Hints", self._hints),
                self._chat,
                HorizontalGroup(self._say, buttons),
            ),
            classes="centred",
        )
        yield KeyBar()

    def on_mount(self) -> None:
        self._feed.open()
        self.post_message(Fed(updates.Changed()))

    def on_screen_resume(self) -> None:
        self._show()

    async def on_unmount(self) -> None:
        self._feed.close()
        if not self._playing:
            await (self.room.table or self.room).close()

    def on_fed(self, message: Fed) -> None:
        update = message.update
        if isinstance(update, updates.Said | updates.Notice):
            self._chat.add(update)
        elif isinstance(update, updates.Stopped):
            self.notify(sentence(update.text), severity="error", timeout=15)
            self._chat.add(updates.Notice(sentence(update.text)))
            if self.app.screen is self:
                self.app.leave()
        else:
            self._show()

    def on_picker_changed(self, event: Picker.Changed) -> None:
        picker = event.picker
        with self.app.reporting():
            if picker in self._fillings:
                self.room.set_bot(self._fillings.index(picker), picker.value)
            elif picker is self._pawn:
                self.room.set_me(self._my_name.value, picker.value)
            else:
                self.room.set_game(self._game.board, self._game.rules, self._hints.value)
            return
        self._show()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        with self.app.reporting():
            if event.input is self._my_name:
                self.room.set_me(event.value, self._pawn.value)
            elif event.value.strip():
                self.room.say(event.value)
                event.input.clear()

    def on_input_blurred(self, event: Input.Blurred) -> None:
        seat, room = self.room.my_seat, self.room
        me = room.players[seat] if seat is not None and not room.table else None
        if event.input is self._my_name and me and event.value != me.name:
            with self.app.reporting():
                room.set_me(event.value, self._pawn.value)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button is self._start:
            with self.app.reporting():
                self.room.begin()
        else:
            self.action_back()

    def _show(self) -> None:
        room, look = self.room, self.app.look
        if room.table:
            if not self._playing and self.app.screen is self:
                self._playing = True
                self.app.switch_screen(GameScreen(room.table))
            return
        told: list[Row] = [
            row
            for what, value in room.invitation
            for row in wrap([look.span(f"{what:<9} ", "dim"), look.span(value, "accent")], 74)
        ]
        self._invitation.show([*told, []])
        for seat, line in enumerate(self._seats):
            line.display = seat < len(room.players)
            if line.display:
                self._show_seat(seat)
        me = None if room.my_seat is None else room.players[room.my_seat]
        self._me.visible = me is not None
        if me:
            taken = {player.pawn for player in room.players if player and player is not me}
            self._pawn.show(me.pawn, {p: text for p, text in PAWN_LABELS.items() if p not in taken})
            if not self._my_name.has_focus:
                self._my_name.value = me.name
        self._game.show(room.board, room.rules)
        self._hints.show(room.hints)
        for picker in (*self._game.query(Picker), self._hints):
            picker.disabled = not room.is_opener
        self._start.display = room.is_opener
        was_full, self._full = self._full, all(room.players)
        if self._full and not was_full:
            self._offer_start()

    def _offer_start(self) -> None:
        if not self.room.is_opener:
            self._chat.add(updates.Notice("The seats are full; the opener starts the game."))
            return
        self._chat.add(updates.Notice("The seats are full. Start when everyone is ready."))
        if self.focused in (None, self._say) and not self._say.value:
            self.set_focus(self._start)

    def _show_seat(self, seat: int) -> None:
        look, player, filling = self.app.look, self.room.players[seat], self._fillings[seat]
        row = [Segment("    "), look.span("waiting for a player…", "dim")]
        if player:
            row = [look.token(seat, player), look.span(f" {player.name}", f"name{seat}")]
            row.append(look.span(" (you)" if seat == self.room.my_seat else "", "dim"))
        self._occupants[seat].show([row])
        filling.show(player.bot if player else None)
        filling.visible = not player or bool(player.bot)
        filling.disabled = not self.room.is_opener
