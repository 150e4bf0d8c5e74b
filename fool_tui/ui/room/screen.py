"""The waiting room of a LAN game or of a table on the SSH server."""

from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup
from textual.widgets import Button, Input, Static

from engine.setup import MIN_PLAYERS
from fool_tui.table import commands as c
from fool_tui.table.chat import MAX_CHAT
from fool_tui.table.place import Place
from fool_tui.table.roster import DEFAULT_NAME
from fool_tui.table.terms import settings_of
from fool_tui.table.updates import Changed, Notice, Said, Stopped, Update
from fool_tui.table.views import RoomView
from fool_tui.ui.board.players import score_row
from fool_tui.ui.room.roster_form import RosterForm
from fool_tui.ui.room.share import ShareScreen
from fool_tui.ui.theme.rows import Row, joined, to_text, wrap
from fool_tui.ui.widgets.chat import ChatView
from fool_tui.ui.widgets.dialogs import Ask, confirm
from fool_tui.ui.widgets.page import BACK, FORM_KEYS, Page, centred, sheet
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.phrases import listed, sentence

_FIXED_ROWS = 7  # the frame, the least chat, the line to type in and the keys


class RoomScreen(Page[None]):
    """Gives way to the game when it begins. Leaving before that closes the room."""

    AUTO_FOCUS = "#say"
    DEFAULT_CSS = """
    RoomScreen ChatView { height: 1fr; min-height: 3; border-top: solid $road; }
    RoomScreen RosterForm { overflow-y: auto; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [*FORM_KEYS, BACK]

    def __init__(self, place: Place[RoomView]) -> None:
        super().__init__()
        self.place, self.room = place, place.view()
        self._post = partial(self.call_later, self._take)
        self._playing = self._leaving = False
        self._status = Static()
        self._invitation = Static()
        self._chat = ChatView()
        self._say = TextBox(limit=MAX_CHAT, placeholder="Say something", id="say")
        self._start = Button("Start now", id="start")
        self._sit = Button("Sit down", id="sit")
        self._share = Button("Link", id="share")
        self._invite = Button("Invite", id="invite")

    def compose(self) -> ComposeResult:
        room = self.room
        self._form = RosterForm(room.roster, room.boards, room.clocks, room.switches, shared=True)
        buttons = self._sit, self._share, self._invite, self._start, Button("Leave", id="leave")
        foot = HorizontalGroup(self._say, Horizontal(*buttons, classes="buttons"))
        series = room.roster.series
        title = f"Waiting room: game {series.number}" if series else "Waiting room"
        return centred(sheet(title, self._invitation, self._form, self._chat, self._status, foot))

    def on_mount(self) -> None:
        for said in self.place.view().chat:
            self._chat.add(said)
        self.place.subscribe(self._post)
        self._post(Changed())
        if self.room.me and not self.room.roster.series:
            self._remember(self.room.me.name)
        if self.room.links and not self.room.roster.series:
            self.app.push_screen(ShareScreen(self.place))

    async def on_unmount(self) -> None:
        self.place.unsubscribe(self._post)
        if not self._playing:
            await (self.place.game or self.place).close()

    def _take(self, update: Update) -> None:
        if isinstance(update, Said | Notice):
            self._chat.add(update)
        elif isinstance(update, Stopped):
            self.notify(sentence(update.text), severity="error", timeout=15)
            self._chat.add(Notice(sentence(update.text)))
            self._leave()
        else:
            self._show()

    async def action_fill(self, seat: int) -> None:
        if level := self._form.rows[seat].level:
            await self._do(c.AddBot(level, seat))
        elif player := self.room.roster.players[seat]:
            await self._do(c.Free(player.name))

    async def action_pawn(self, seat: int) -> None:
        await self._set_me()

    async def action_set(self) -> None:
        roster, switches = self.room.roster, self.room.switches
        now = settings_of(roster, switches)
        wanted = settings_of(self._form.with_game(roster), switches)
        await self._do(*(c.Set(setting) for setting in wanted if setting not in now))

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input is not self._say:
            await self._set_me()
        elif event.value.strip() and await self._do(c.Say(event.value)):
            event.input.clear()

    async def on_input_blurred(self, event: Input.Blurred) -> None:
        if event.input is not self._say:
            await self._set_me()

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button is self._start:
            await self._do(c.Start())
        elif event.button is self._sit:
            await self._do(c.Sit())
        elif event.button is self._share:
            if await self._do(c.Share()):
                self.app.push_screen(ShareScreen(self.place))
        elif event.button is self._invite:
            question = "Whom? A seat is kept for them, whether they are here or not."
            ask = Ask("Invite", question, lambda name: self.place.do(c.Invite(name)))
            self.app.push_screen(ask)
        else:
            self.action_back()

    async def _do(self, *commands: c.Command) -> bool:
        """Returns whether they were carried out."""
        is_done = False
        with self.app.reporting():
            for command in commands:
                await self.place.do(command)
            is_done = True
        self._show()
        return is_done

    def action_back(self) -> None:
        """Leaving may close the room on other people, so then it asks."""
        room = self.room
        seats = sorted(room.roster.people - room.roster.awaited - {room.seat})
        others = [player.name for seat in seats if (player := room.roster.players[seat])]
        if not (others and (room.me or room.can(c.Start))) or room.keeps_seat:
            super().action_back()
        elif self.app.screen is self:
            question = f"{listed(others)} came to play with you. Leave the table?"
            confirm(self.app, "Leave", question, self._leave)

    def _leave(self) -> None:
        self._leaving = True
        self._show()

    async def _set_me(self) -> None:
        if (me := self.room.me) and self.room.can(c.Rename):
            row = self._form.rows[self.room.seat or 0]
            name, pawn = row.box.value, row.pawn.value
            if (name, pawn) != (me.name, me.pawn) and await self._do(c.Rename(name, pawn)):
                self._remember(name)

    def _remember(self, name: str) -> None:
        """A guest's name is their login's, so only this machine's owner has one kept."""
        if not self.app.guest and name not in (self.app.settings.name, DEFAULT_NAME):
            self.app.change_settings(name=name)

    @on(events.ScreenResume)
    @on(events.Resize)
    def _show(self) -> None:
        before, room = self.room, self.place.view()
        self.room = room
        look, is_opener = self.app.look, room.can(c.Start)
        if self._leaving:
            if self.app.screen is self:
                self.app.leave()
            return
        if game := self.place.game:
            if not self._playing and self.app.screen is self:
                self._playing = True
                # The rest of a half-typed line would otherwise reach the game as keys, such as q.
                self.app.chat_draft = self._say.value
                self.app.enter(game, replace=True)
            return
        told = [[look.span(f"{k:>9} ", "dim"), look.span(v, "accent")] for k, v in room.about]
        width = min(self.app.size.width - 4, 74)
        if series := room.roster.series:
            told.append(score_row(look, "    Score", room.roster.players, series.score, width))
        invitation = [row for line in told for row in wrap(line, width)]
        self._invitation.update(to_text(joined(invitation, "\n")))
        self._invitation.display = bool(invitation)
        status = wrap(self._standing(), width)
        self._status.update(to_text(joined(status, "\n")))
        # The form gives way, so that the address and the chat never scroll out of sight.
        spare = self.app.size.height - len(invitation) - len(status) - _FIXED_ROWS
        self._form.styles.max_height = max(spare, 1)
        focused = self.focused
        self._form.show(room.roster, [room.seat], is_opener, room.freeable, room.boards)
        self._invite.display = room.can(c.Invite) and not room.roster.is_full
        self._share.display = room.can(c.Share)
        self._start.display = is_opener
        self._sit.display = room.can(c.Sit)
        # Textual would pass the focus on, perhaps to Start, where a chat line's Enter would land.
        # An arrow that was meant for an open seat mustn't unseat someone who has just come.
        taken = [self._form.rows[seat].kind for seat in room.roster.people - before.roster.people]
        if focused and (focused.disabled or not focused.display or focused in taken):
            self.set_focus(self._say)

    def _standing(self) -> Row:
        """What the room is waiting for, or why this person only watches."""
        room, roster = self.room, self.room.roster
        awaited = roster.awaited_names
        if room.me is None and not room.can(c.Start):
            why = f": {reason}" if (reason := room.refusal(c.Sit)) else ", and a seat is open"
            words = f"You are watching{why}."
        elif awaited:
            words = f"Waiting for {listed(awaited)}."
            if room.keeps_seat:
                words += " If you leave, your seat is kept."
            elif room.can(c.Start) and len(roster.seated) - len(awaited) >= MIN_PLAYERS:
                words += " You can start without them."
        elif room.refusal(c.Say):
            words = "The game is beginning."
        elif not room.can(c.Start):
            words = "The game begins when the one who opened the table starts it."
        elif roster.is_full:
            words = "The seats are full. Start when everyone is ready."
        elif len(roster.seated) < MIN_PLAYERS:
            words = "Wait for a friend, or put a bot in an open seat."
        else:
            words = "Start when everyone is here."
        if room.watchers and (room.me or room.can(c.Start)):
            words += f" Watching: {listed(room.watchers)}."
        return [self.app.look.span(words, "mystic")]
