"""The waiting room of a LAN game or of a table on the SSH server."""

from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.widgets import Button, Input

from fool_tui.table.chat import MAX_CHAT
from fool_tui.table.room import RoomPlace
from fool_tui.table.updates import Changed, Notice, Said, Stopped, Update
from fool_tui.ui.room.roster_form import RosterForm
from fool_tui.ui.theme.rows import wrap
from fool_tui.ui.widgets.chat import ChatView
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import BACK, FORM_KEYS, Page, sheet
from fool_tui.ui.widgets.painted import Lines
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.phrases import sentence


class RoomScreen(Page[None]):
    """Gives way to the game when it begins. Leaving before that closes the room."""

    AUTO_FOCUS = "#say"
    DEFAULT_CSS = """
    RoomScreen ChatView { height: 1fr; min-height: 3; border-top: solid $road; }
    RoomScreen.-low RosterForm, RoomScreen.-narrow RosterForm { height: 4fr; overflow-y: auto; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [*FORM_KEYS, BACK]

    def __init__(self, room: RoomPlace) -> None:
        super().__init__()
        self.room = room
        self._post = partial(self.call_later, self._take)
        self._playing = self._full = False
        self._invitation = Lines()
        self._chat = ChatView(room.chat)
        self._say = TextBox(limit=MAX_CHAT, placeholder="Say something", id="say")
        self._start = Button("Start now", id="start")

    def compose(self) -> ComposeResult:
        self._form = RosterForm(self.room.roster, shared=True, guest=self.app.guest)
        buttons = Horizontal(self._start, Button("Leave", id="leave"), classes="buttons")
        foot = HorizontalGroup(self._say, buttons)
        frame = sheet("Waiting room", self._invitation, self._form, self._chat, foot)
        yield Vertical(frame, classes="centred")
        yield KeyBar()

    def on_mount(self) -> None:
        self.room.subscribe(self._post)
        self._post(Changed())

    def on_screen_resume(self) -> None:
        self._show()

    def on_resize(self, event: events.Resize) -> None:
        self._show()

    async def on_unmount(self) -> None:
        self.room.unsubscribe(self._post)
        if not self._playing:
            await (self.room.game or self.room).close()

    def _take(self, update: Update) -> None:
        if isinstance(update, Said | Notice):
            self._chat.add(update)
        elif isinstance(update, Stopped):
            self.notify(sentence(update.text), severity="error", timeout=15)
            self._chat.add(Notice(sentence(update.text)))
            if self.app.screen is self:
                self.app.leave()
        else:
            self._show()

    def on_roster_form_kind_changed(self, event: RosterForm.KindChanged) -> None:
        with self.app.reporting():
            self.room.arrange(self.room.roster.with_bot(event.row.seat, event.row.level))
        self._show()

    def on_roster_form_pawn_changed(self) -> None:
        self._set_me()

    def on_roster_form_game_changed(self) -> None:
        with self.app.reporting():
            self.room.arrange(self._form.with_game(self.room.roster))
        self._show()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input is not self._say:
            self._set_me()
        elif event.value.strip():
            with self.app.reporting():
                self.room.say(event.value)
                event.input.clear()

    def on_input_blurred(self, event: Input.Blurred) -> None:
        if event.input is not self._say:
            self._set_me()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button is self._start:
            with self.app.reporting():
                self.room.begin()
        else:
            self.action_back()

    def _set_me(self) -> None:
        if (me := self.room.me) and self.room.can("name"):
            row = self._form.rows[self.room.my_seat or 0]
            if (row.box.value, row.pawn.value) != (me.name, me.pawn):
                with self.app.reporting():
                    self.room.set_me(row.box.value, row.pawn.value)

    def _show(self) -> None:
        room, look = self.room, self.app.look
        if room.game:
            if not self._playing and self.app.screen is self:
                self._playing = True
                self.app.enter(room.game, replace=True)
            return
        told = [[look.span(f"{k:<9} ", "dim"), look.span(v, "accent")] for k, v in room.invitation]
        width = min(self.app.size.width - 4, 74)
        self._invitation.show([row for line in told for row in wrap(line, width)])
        self._form.show(room.roster, mine=[room.my_seat], arranging=room.is_opener)
        self._start.display = room.is_opener
        was_full, self._full = self._full, room.roster.is_full
        if self._full and not was_full:
            starter = "Start when everyone is ready" if room.is_opener else "The opener starts"
            self._chat.add(Notice(f"The seats are full. {starter}."))
