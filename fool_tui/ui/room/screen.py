"""The waiting room of a LAN game or of a table on the SSH server."""

from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.widgets import Button, Input

from engine.setup import MIN_PLAYERS
from fool_tui.table.chat import MAX_CHAT
from fool_tui.table.room import RoomPlace
from fool_tui.table.roster import DEFAULT_NAME
from fool_tui.table.updates import Changed, Notice, Said, Stopped, Update
from fool_tui.ui.board.score import score_row
from fool_tui.ui.room.roster_form import RosterForm
from fool_tui.ui.theme.rows import Row, wrap
from fool_tui.ui.widgets.chat import ChatView
from fool_tui.ui.widgets.dialogs import Ask, Confirm
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import BACK, FORM_KEYS, Page, sheet
from fool_tui.ui.widgets.painted import Lines
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.phrases import listed, sentence

_FIXED_ROWS = 7  # the frame, the least chat, the line to type in and the keys
_ROOMY_FORM = 13  # rows


class RoomScreen(Page[None]):
    """Gives way to the game when it begins. Leaving before that closes the room."""

    AUTO_FOCUS = "#say"
    DEFAULT_CSS = """
    RoomScreen ChatView { height: 1fr; min-height: 3; border-top: solid $road; }
    RoomScreen RosterForm { overflow-y: auto; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [*FORM_KEYS, BACK]

    def __init__(self, room: RoomPlace) -> None:
        super().__init__()
        self.room = room
        self._post = partial(self.call_later, self._take)
        self._playing = self._leaving = False
        self._status = Lines()
        self._invitation = Lines()
        self._chat = ChatView(room.chat)
        self._say = TextBox(limit=MAX_CHAT, placeholder="Say something", id="say")
        self._start = Button("Start now", id="start")
        self._sit = Button("Sit down", id="sit")
        self._invite = Button("Invite", id="invite")

    def compose(self) -> ComposeResult:
        self._form = RosterForm(self.room.roster, shared=True, boards=self.room.boards)
        leave = Button("Leave", id="leave")
        buttons = Horizontal(self._sit, self._invite, self._start, leave, classes="buttons")
        foot = HorizontalGroup(self._say, buttons)
        series = self.room.roster.series
        title = f"Waiting room: game {series.number}" if series else "Waiting room"
        frame = sheet(title, self._invitation, self._form, self._chat, self._status, foot)
        yield Vertical(frame, classes="centred")
        yield KeyBar()

    def on_mount(self) -> None:
        self.room.subscribe(self._post)
        self._post(Changed())
        if self.room.me and not self.room.roster.series:
            self._remember(self.room.me.name)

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
            self._leaving = True
            self._show()
        else:
            self._show()

    def on_roster_form_kind_changed(self, event: RosterForm.KindChanged) -> None:
        roster, seat = self.room.roster, event.row.seat
        with self.app.reporting():
            if self.room.may_free(seat) and event.row.level is None:
                self.room.free(seat)
            else:
                self.room.arrange(roster.with_bot(seat, event.row.level))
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
        with self.app.reporting():
            if event.button is self._start:
                self.room.begin()
            elif event.button is self._sit:
                self.room.sit()
            elif event.button is self._invite:
                question = "Whom? A seat is kept for them, whether they are here or not."
                self.app.push_screen(Ask("Invite", question, self.room.invite))
            else:
                self.action_back()

    def action_back(self) -> None:
        """Leaving may close the room on other people, so then it asks."""
        room = self.room
        others = [
            player.name
            for seat, player in enumerate(room.roster.players)
            if player and not player.bot and seat not in {room.my_seat, *room.roster.awaited}
        ]
        if not (others and room.me) or room.keeps_seat:
            super().action_back()
        elif self.app.screen is self:
            question = f"{listed(others)} came to play with you. Leave the table?"
            self.app.push_screen(Confirm("Leave", question), self._leave)

    def _leave(self, yes: bool | None) -> None:
        if yes:
            self._leaving = True
            self._show()

    def _set_me(self) -> None:
        if (me := self.room.me) and self.room.can("name"):
            row = self._form.rows[self.room.my_seat or 0]
            if (row.box.value, row.pawn.value) != (me.name, me.pawn):
                with self.app.reporting():
                    self.room.set_me(row.box.value, row.pawn.value)
                    self._remember(row.box.value)

    def _remember(self, name: str) -> None:
        """A guest's name is their login's, so only this machine's owner has one kept."""
        if not self.app.guest and name not in (self.app.settings.name, DEFAULT_NAME):
            self.app.change_settings(name=name)

    def _show(self) -> None:
        room, look = self.room, self.app.look
        if self._leaving:
            if self.app.screen is self:
                self.app.leave()
            return
        if room.game:
            if not self._playing and self.app.screen is self:
                self._playing = True
                # The rest of a half-typed line would otherwise reach the game as keys, such as q.
                self.app.chat_draft = self._say.value
                self.app.enter(room.game, replace=True)
            return
        told = [[look.span(f"{k:>9} ", "dim"), look.span(v, "accent")] for k, v in room.invitation]
        width = min(self.app.size.width - 4, 74)
        if series := room.roster.series:
            told.append(score_row(look, "    Score", room.roster.players, series.score, width))
        invitation = [row for line in told for row in wrap(line, width)]
        self._invitation.show(invitation)
        self._status.show(status := wrap(self._standing(), width))
        # The form gives way, so that the address and the chat never scroll out of sight.
        spare = self.app.size.height - len(invitation) - len(status) - _FIXED_ROWS
        self._form.styles.max_height = max(spare, 1)
        self.set_class(spare < _ROOMY_FORM, "-crowded")
        self.set_class(spare < _ROOMY_FORM - 1, "-packed")
        focused = self.focused
        freeable = list(filter(room.may_free, range(len(room.roster.players))))
        self._form.show(room.roster, [room.my_seat], room.is_opener, freeable)
        self._invite.display = room.can("invite") and not room.roster.is_full
        self._start.display = room.is_opener
        self._sit.display = room.can("sit")
        # Textual would pass the focus on, perhaps to Start, where a chat line's Enter would land.
        if focused and (focused.disabled or not focused.display):
            self.set_focus(self._say)

    def _standing(self) -> Row:
        """What the room is waiting for, or why this person only watches."""
        room, roster = self.room, self.room.roster
        awaited = roster.awaited_names
        if room.me is None:
            why = f": {reason}" if (reason := room.refusal("sit")) else ", and a seat is open"
            words = f"You are watching{why}."
        elif awaited:
            words = f"Waiting for {listed(awaited)}."
            if room.keeps_seat:
                words += " If you leave, your seat is kept."
            elif room.is_opener and len(roster.seated) - len(awaited) >= MIN_PLAYERS:
                words += " You can start without them."
        elif not room.is_opener:
            words = "The game begins when the one who opened the table starts it."
        elif roster.is_full:
            words = "The seats are full. Start when everyone is ready."
        elif len(roster.seated) < MIN_PLAYERS:
            words = "Wait for a friend, or put a bot in an open seat."
        else:
            words = "Start when everyone is here."
        return [self.app.look.span(words, "mystic")]
