"""The game screen, for any table: at home, on the LAN or on the SSH server."""

import shlex
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Input

from engine import State
from engine.outlook import reach
from engine.refusals import SIDES
from fool_tui.storage.errors import show_path
from fool_tui.table import updates
from fool_tui.table.actions import ACTIONS
from fool_tui.table.answers import Answer
from fool_tui.table.chat import MAX_CHAT
from fool_tui.table.place import Place
from fool_tui.ui.board.animation import Animator
from fool_tui.ui.board.chances import Hinted, request_hint
from fool_tui.ui.board.dice import DiceView
from fool_tui.ui.board.log import LogView
from fool_tui.ui.board.page import TablePage
from fool_tui.ui.board.scene import Die, Scene
from fool_tui.ui.board.table_view import TableView
from fool_tui.ui.game import dialogs
from fool_tui.ui.game.keys import GAME_KEYS
from fool_tui.ui.game.prompt import PromptView
from fool_tui.ui.widgets.chat import chat_row
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.phrases import sentence


class GameScreen(TablePage):
    """Starts the table when it opens, and closes it when it goes."""

    BINDINGS: ClassVar[list[BindingType]] = GAME_KEYS
    DEFAULT_CSS = "GameScreen #say { dock: bottom; layer: notice; width: 100%; }"

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place
        self._post = partial(self.call_later, self._take)
        self._animator = Animator(self, self._show, lambda: self.app.congested())
        self._dice = DiceView()
        self._keys = KeyBar()
        self._say = TextBox(limit=MAX_CHAT, placeholder="Enter sends, Esc closes", id="say")
        self._faces: tuple[int, ...] = ()  # of real dice, as far as they are typed
        self._announced: State | None = None  # the last position to ring the bell or be won

    def compose(self) -> ComposeResult:
        history = self.place.history
        self._prompt = PromptView(self.place, Scene(history.state))
        self.view = TableView(history, history.count, [self._prompt], [self._dice])
        yield self.view
        yield self._keys
        if self.place.can("say"):
            self._say.display = False
            yield self._say

    def on_mount(self) -> None:
        self.place.subscribe(self._post)
        for said in self.place.chat:
            self._add_aside(said)
        self.place.pace = self.app.pace
        self._catch_up()
        self.place.start()

    def on_screen_resume(self) -> None:
        self.place.pace = self.app.pace
        self._show(self.view.scene)

    async def on_unmount(self) -> None:
        self.place.unsubscribe(self._post)
        path = self.place.path if self.place.history.state.question else None
        resume = path and f"Saved. To go on: fool resume {shlex.quote(show_path(path))}"
        self.app.farewell = resume or ""
        await self.place.close()

    @property
    def hints_allowed(self) -> bool:
        return self.place.hints

    def _take(self, update: updates.Update) -> None:
        history = self.place.history
        match update:
            case updates.Appended():
                # A burst of events is shown once, when its last arrives.
                if update.number == history.count:
                    self._animator.play(history, history.count, self.app.pace)
            case updates.Rewound():
                self._catch_up()
            case updates.SaveFailed():
                self._show(self.view.scene)
                dialogs.save(self, self.place)
            case updates.Said() | updates.Notice():
                self._add_aside(update)
                self._show(self.view.scene)
            case updates.Stopped(text=text):
                self._add_aside(updates.Notice(sentence(text)))
                self._catch_up()
            case _:
                self._show(self.view.scene)

    def on_key(self, event: events.Key) -> None:
        self.view.story.mark_read()
        if self._animator.busy and self.focused is None:
            self._skip()
            # Such a key wasn't aimed at the next question, which nobody has seen yet.
            is_option = event.key.isdigit() and not self._typing_faces()
            if is_option or event.key in ("space", "enter"):
                event.stop()

    def takes_held_key(self, key: str) -> bool:
        """A lone player may hold Space or Enter, since it throws nobody else's dice."""
        return not key.isdigit() and len(self.place.seats) <= 1

    def takes_second_click(self, action: str) -> bool:
        if action.startswith("digit"):
            return bool(self._faces)  # the second of two real dice
        question = self.place.my_question
        choosing = bool(question and question.options)
        return action != "roll" or (self.takes_held_key("space") and not choosing)

    def on_hinted(self, message: Hinted) -> None:
        if message.state is self.view.scene.state:
            self._prompt.hints = message.chances
            self._prompt.redraw()

    def on_log_view_picked(self, message: LogView.Picked) -> None:
        dialogs.look_back(self, self.place, message.number)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        with self.app.reporting():
            if event.value.strip():
                self.place.say(event.value)
            self._close_chat()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        place, question = self.place, self.place.my_question
        if action in ACTIONS:
            return place.can(action) and self.focused is None
        if action == "hint":
            return place.hints and bool(question and question.options) and not self._animator.busy
        return action != "chances" or place.hints

    def action_roll(self) -> None:
        question = self.place.my_question
        if self.place.history.state.winner is not None and not self._animator.busy:
            dialogs.celebrate(self, self.place)
        elif self.place.held:
            self.action_save()
        elif self._animator.busy or question is None:
            self._skip()
        elif question.dice and not self.place.manual_dice:
            self._answer(None)

    def action_digit(self, digit: int) -> None:
        question = self.place.my_question
        if question is None:
            return
        if 1 <= digit <= len(question.options):
            self._answer(question.options[digit - 1])
        elif question.options:
            self.notify(f"There is no option {digit}; press 1 to {len(question.options)}.")
        elif self.place.manual_dice:
            self._type_face(digit, question.dice)

    def action_clear_faces(self) -> None:
        self._faces = ()
        self._show(self.view.scene)

    def action_hint(self) -> None:
        request_hint(self, self.place.history.state)

    def action_take_back(self) -> None:
        with self.app.reporting():
            if not self._faces:  # a die that is only half typed goes first
                self.place.take_back()
            self._catch_up()

    def action_say(self) -> None:
        self._say.display = True
        self.set_focus(self._say)

    def action_hand_over(self) -> None:
        dialogs.hand_over(self, self.place)

    def action_find(self) -> None:
        dialogs.find_player(self, self.place)

    def action_log(self) -> None:
        dialogs.read_log(self, self.place, self.view.story.asides)

    def action_look_back(self) -> None:
        dialogs.look_back(self, self.place, self.place.history.count)

    def action_save(self) -> None:
        dialogs.save(self, self.place)

    def action_back(self) -> None:
        if self.focused:
            self._close_chat()
        else:
            super().action_back()

    def leave(self) -> None:
        dialogs.leave(self, self.place)

    def _typing_faces(self) -> bool:
        question = self.place.my_question
        return self.place.manual_dice and bool(question and question.dice)

    def _type_face(self, face: int, dice: int) -> None:
        self._faces = (*self._faces, face)
        if not 1 <= face <= SIDES:
            self.notify(f"A die shows 1 to {SIDES}, not {face}.", severity="error")
            self._faces = ()
        if len(self._faces) == dice:
            self._answer(self._faces)
        else:
            self._show(self.view.scene)

    def _answer(self, answer: Answer) -> None:
        self._faces = ()
        self.view.board.point(None)
        self.view.story.bottom = self.view.story.unread = None
        with self.app.reporting():
            self.place.answer(answer)

    def _skip(self) -> None:
        if self._animator.busy:
            self._catch_up()
        self.place.hurry()

    def _catch_up(self) -> None:
        self._faces = ()
        self.view.story.history = history = self.place.history
        self._animator.jump(history, history.count)

    def _close_chat(self) -> None:
        self._say.clear()
        self.set_focus(None)
        self._say.display = False

    def _add_aside(self, update: updates.Said | updates.Notice) -> None:
        self.view.story.add_aside(chat_row(self.app.look, update))

    def _show(self, scene: Scene) -> None:
        place, settled = self.place, scene.told is None
        question = place.my_question if settled and scene.state is place.history.state else None
        if scene.state is not self.view.scene.state:
            self._prompt.hints = {}
        odds = reach(scene.state) if question and self.app.settings.reach else {}
        self.view.players.tags = {
            seat: "bot"
            if place.recording.bot_level(seat)
            else "away"
            if seat in place.absent
            else ""
            for seat in range(len(scene.state.pawns))
        }
        self.view.show(scene, odds)
        self._prompt.show(scene, question, odds)
        if question and self._faces:
            self._dice.show((Die(question.seat, self._faces[0]), Die(question.seat, 0)))
        else:
            self._dice.show(scene.dice, scene.rolling)
        if settled:
            self._keys.redraw()
            self.update_chances()
            self._announce(scene.state, mine=question is not None)

    def _announce(self, state: State, mine: bool) -> None:
        if state is self._announced:
            return
        if mine and self.place.shared and self.app.settings.bell:
            self._announced = state
            self.app.bell()
        elif state.winner is not None and self.app.screen is self and self.focused is None:
            self._announced = state
            dialogs.celebrate(self, self.place)
