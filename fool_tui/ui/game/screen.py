"""The game screen, for any table: at home, on the LAN or on the SSH server."""

import asyncio
from functools import partial
from math import inf
from time import monotonic
from typing import ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import BindingType

from engine import State
from fool_tui.table import commands as c
from fool_tui.table import updates
from fool_tui.table.chat import MAX_CHAT
from fool_tui.table.place import Place
from fool_tui.table.tasks import in_thread, later
from fool_tui.table.views import GameView
from fool_tui.ui.board.animation import Animator
from fool_tui.ui.board.scene import Die, Scene
from fool_tui.ui.board.table_view import TableView
from fool_tui.ui.game.answering import Answering
from fool_tui.ui.game.briefing import Briefing, brief, hint, winning_chances
from fool_tui.ui.game.commands import KINDS, GameCommands
from fool_tui.ui.game.keys import ANSWER_KEYS, EXPLAINED_KEYS, GAME_KEYS
from fool_tui.ui.game.prompt import PromptView, Situation, next_change
from fool_tui.ui.game.standing import made_choices, offers_free_will, seat_tags
from fool_tui.ui.widgets.background import work_aside
from fool_tui.ui.widgets.chat import chat_row
from fool_tui.ui.widgets.page import KeyBar
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.phrases import sentence

_TOO_LATE = updates.Notice("A bot has just played, so that key did nothing.")


class GameScreen(GameCommands):
    """Starts the table when it opens, and closes it when it goes."""

    BINDINGS: ClassVar[list[BindingType]] = GAME_KEYS
    DEFAULT_CSS = "GameScreen #say { dock: bottom; layer: notice; width: 100%; }"

    def __init__(self, place: Place[GameView]) -> None:
        super().__init__(place)
        self._animator = Animator(self, self._show)
        self._answering = Answering(place, self._skip, self._answer)
        self._keys = KeyBar()
        self._say: TextBox | None = None  # made when it is first wanted
        self._briefing = Briefing()
        self._briefed: tuple[State | None, bool] = (None, False)
        self._briefed_at, self._digit_at = 0.0, inf  # the second is for a key still to take effect
        self._rung_for: State | None = None  # the last position to ring the bell
        self._estimated: State | None = None  # the position whose chances are wanted
        self._celebrated = False
        self._timer: asyncio.TimerHandle | None = None
        self._post = partial(self.call_later, self._take)

    def compose(self) -> ComposeResult:
        history = self.game.history
        self._prompt = PromptView(Situation(self.game, Scene(history.state)))
        self.view = TableView(history, history.count, self._prompt)
        self.view.board.followers.append(lambda: self._prompt.mark(self._marked))
        yield self.view
        yield self._keys

    async def on_mount(self) -> None:
        self.place.subscribe(self._post)
        for said in self.place.view().chat:
            self._add_aside(said)
        self.place.pace = self.app.pace
        self._catch_up()
        self.place.start()
        draft, self.app.chat_draft = self.app.chat_draft, ""
        if draft and self.game.can(c.Say):
            await self.action_say(draft)

    def on_screen_resume(self) -> None:
        self.place.pace = self.app.pace
        self._show_again()

    async def on_unmount(self) -> None:
        self.place.unsubscribe(self._post)
        if self._timer:
            self._timer.cancel()
        farewell = await self.do(c.Quit())
        words = farewell.prose() if isinstance(farewell, updates.Reply) else []
        self.app.farewell = " ".join(words) if self.game.path else ""
        await self.place.close()

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, and the screen has got that far."""
        scene = self.view.scene
        return scene.told is None and scene.state is self.game.history.state and self.game.over

    def _take(self, update: updates.Update) -> None:
        self.game = self.place.view()
        history = self.game.history
        match update:
            case updates.Appended():
                if update.number in self.game.recording.timed_out:
                    self._answering.forget()  # a half-typed throw was for that question
                # A burst of events is shown once, when its last arrives.
                if update.number == history.count:
                    event = update.step.event
                    is_own = event is not None and event.seat in self.game.seats
                    self._animator.play(history, history.count, self.app.pace, urgent=is_own)
            case updates.Rewound():
                self._answering.forget()
                self.view.story.rewind(update.number)
                self._catch_up()
                if update.text:
                    self._add_aside(updates.Notice(update.text))
            case updates.SaveFailed():
                self._show_again()
                self.action_save()
            case updates.Said():
                self._add_aside(update)
            case updates.Notice():
                self._add_aside(update)
                self._show_again()
                if update.seat is not None and self.app.settings.bell:  # the clock's warning
                    self.app.bell()
            case updates.Stopped(text=text):
                self._add_aside(updates.Notice(sentence(text)))
                self._catch_up()
            case _:
                self._show_again()

    async def on_key(self, event: events.Key) -> None:
        self.view.story.mark_read()
        if await self._wake() and event.key != "q":
            event.stop()  # a key to come back by may be any key, so it means nothing else
            return
        if event.key.isdecimal():
            self._digit_at = event.time
        action = EXPLAINED_KEYS.get(event.key)
        if action and self.focused is None and (reason := self.game.refusal(KINDS[action])):
            self.notify(sentence(reason), severity="warning")
        # The keys that answer skip for themselves, as they need to know that they did.
        if self.focused is None and event.key not in ANSWER_KEYS and self._skip():
            await self.do(c.Hurry())

    def takes_held_key(self, key: str) -> bool:
        """A lone player may hold Space or Enter, since it throws nobody else's dice."""
        return not key.isdigit() and len(self.game.seats) <= 1

    def takes_second_click(self, action: str) -> bool:
        if action.startswith("digit"):
            return bool(self._answering.faces)  # the second of two real dice
        question = self.game.question
        choosing = bool(question and question.options)
        return action != "roll" or (self.takes_held_key("space") and not choosing)

    async def on_input_submitted(self, event: TextBox.Submitted) -> None:
        with self.app.reporting():
            if event.value.strip():
                await self.do(c.Say(event.value))
            self._close_chat()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        game = self.game
        match action:
            case "take_back" if not game.history.count and not self._answering.faces:
                return False
            case "rematch":
                return self.is_over and game.can(c.Rematch)
            case _ if kind := KINDS.get(str(parameters[0]) if action == "do" else action):
                return self.focused is None and game.can(kind)
            case "hint":
                question = game.question
                return game.hints and bool(question and question.options and self._briefing.ask)
            case "chances":
                return game.hints and not self.is_over
            case "practise":
                return self.is_over and made_choices(game)
            case "free_will":
                return self.is_over and offers_free_will(game)
            case "copy":
                return self.is_over and game.recording.header.daily is not None
            case "report" | "menu":
                return self.is_over
            case "celebrate":
                return self.is_over and not self.view.cover
            case "uncover":
                return bool(self.view.cover) and self.focused is None
            case "point":
                return not self.view.cover
        return True

    async def action_roll(self) -> None:
        if self.is_over:
            self.action_celebrate()
        elif self.game.held:
            self.action_save()
        elif not await self._wake() and not self._is_too_late():
            with self.app.reporting():
                await self._answering.roll()

    async def action_enter(self) -> None:
        """As Space, but it also takes an option that is marked."""
        if digit := self._marked:
            await self.action_digit(digit)
        else:
            await self.action_roll()

    async def action_digit(self, digit: int) -> None:
        waited, self._digit_at = self._digit_at < self._briefed_at, inf
        if self._is_too_late():
            return
        # A busy server leaves out the tumble, during which this key would have come.
        too_soon = bool(waited and self.app.pace.stride and self.app.congested())
        count = self.game.history.count
        with self.app.reporting():
            await self._answering.digit(digit, too_soon)
        # An answer that is being saved needs no frame of its own: its event brings one.
        if count == self.game.history.count and self.game.question:
            self._show_again()

    def action_clear_faces(self) -> None:
        self._answering.forget()
        self._show_again()

    @work(group="hint", exclusive=True)
    async def action_hint(self) -> None:
        state = self.game.history.state
        chances, reason = await asyncio.to_thread(hint, state)
        if state is self.view.scene.state:
            self._briefing = self._briefing._replace(hints=chances, reason=reason)
            self._show_again()

    def action_chances(self) -> None:
        self.app.change_settings(chances=not self.app.settings.chances)
        self._show_again()

    async def action_take_back(self) -> None:
        if self._answering.faces:  # a die that is only half typed goes first
            self.action_clear_faces()
            return
        with self.app.reporting():
            await self.do(c.TakeBack())
            self._catch_up()

    async def action_say(self, draft: str = "") -> None:
        await self._wake()
        if self._say is None:
            self._say = TextBox(limit=MAX_CHAT, placeholder="Enter sends, Esc closes", id="say")
            self._say.select_on_focus = False
            await self.mount(self._say)
        self._say.insert_text_at_cursor(draft)
        self._say.display = True
        self.set_focus(self._say)

    def action_look_back(self, number: int | None = None) -> None:
        """By default a finished game is replayed from its start, and any other from here."""
        here = 0 if self.is_over else self.game.history.count
        self.look_back(here if number is None else number)

    def action_celebrate(self) -> None:
        from fool_tui.ui.game.ending import EndingView

        if self.is_over and not self.view.cover:
            self.view.board.point(None)
            self.view.cover_board(EndingView(self.game))
            self._keys.redraw()

    async def action_copy(self) -> None:
        from fool_tui.analysis.ending import ending_of

        ending = await in_thread(ending_of, self.game.recording, self.game.claimed)
        self.app.copy_to_clipboard("\n".join(ending.share))
        self.notify("Copied, if your terminal allows it. If not, hold Shift and select the lines.")

    def action_uncover(self) -> None:
        self.view.cover_board(None)
        self._keys.redraw()

    def action_back(self) -> None:
        if self.focused:
            self._close_chat()
        else:
            super().action_back()

    @property
    def _marked(self) -> int:
        """The digit of the option that is pointed at, or that was pressed too soon."""
        board = self.view.board
        pointed = (offer.digit for offer in board.offers if offer.tile == board.pointed)
        return next(pointed, self._answering.early_digit(self.game) if self._briefing.ask else 0)

    async def _wake(self) -> bool:
        """Take the seat back from a bot, and say whether there was need."""
        self.game = self.place.view()
        if returns := self.game.any_key_returns:
            await self.action_do("come_back")
        return returns

    def _is_too_late(self) -> bool:
        """Whether this key was meant for a question that the clock has closed.

        The log says so, because a toast would cover the question that is open now.
        """
        if late := self.game.just_timed_out:
            self._skip()
            if self.game.question:
                self._add_aside(_TOO_LATE)
        return late

    async def _answer(self, answer: c.Command) -> None:
        self.view.board.point(None, alone=self.app.congested())
        self.view.story.bottom = self.view.story.unread = None
        await self.do(answer)

    def _skip(self) -> bool:
        """End the animation, even one that has yet to begin, and say whether there was one."""
        coming = self.app.pace.stride and self.view.scene.state is not self.game.history.state
        if behind := bool(self._animator.busy or coming):
            self._catch_up()
        return behind

    def _catch_up(self) -> None:
        self.game = self.place.view()
        self.view.story.history = history = self.game.history
        self._animator.jump(history, history.count)

    def _close_chat(self) -> None:
        self.set_focus(None)
        if self._say:
            self._say.clear()
            self._say.display = False

    def _add_aside(self, update: updates.Said | updates.Notice) -> None:
        self.view.story.add_aside(chat_row(self.app.look, update))
        if not self.view.story.size.height:  # a long prompt has taken the log's place
            self._prompt.refresh(layout=True)

    def _show_again(self) -> None:
        self._show(self.view.scene)

    def _show(self, scene: Scene) -> None:
        settled = scene.told is None
        if settled:
            self.game = self.place.view()
        game = self.game
        present = settled and scene.state is game.history.state
        question = game.question if present else None
        self._brief(scene.state if present and not game.over else None, mine=question is not None)
        self.view.players.tags, self.view.players.ended = seat_tags(game), present and game.over
        if series := game.recording.header.series:  # this game counts once its end is shown
            score = game.recording.score if present else series.score
            self.view.players.series = series.number, score
        if question and (faces := self._answering.faces):
            scene = scene._replace(dice=(Die(question.seat, faces[0]), Die(question.seat, 0)))
        self.view.show(scene, self._briefing.reach, self._briefing.offers)
        marks = self._marked, self._answering.early_digit(self.game)
        self._prompt.show(Situation(game, scene, question, self._briefing, *marks))
        if settled:
            self._announce(scene.state, mine=question is not None)
            self._keys.redraw()
            self._update_chances()
            self._show_again_in_time()

    def _update_chances(self) -> None:
        state = self.view.scene.state if self.game.hints and self.app.settings.chances else None
        if state is self._estimated:
            return
        self._estimated = state
        if state:
            work_aside(self, partial(winning_chances, state), self.view.show_chances, "chances")
        else:
            self.workers.cancel_group(self, "chances")
            self.view.show_chances(None)

    def _show_again_in_time(self) -> None:
        """When the clock's face changes, or going on without a player can be offered."""
        if self._timer:
            self._timer.cancel()
        left, at = self.game.time_left, None if self.game.question else self.game.go_on_at
        waits = [left and next_change(left), at and max(at - monotonic(), 0.1)]
        if wait := min(filter(None, waits), default=None):
            # Not Textual's timer, which even when stopped keeps its app alive until it is due.
            self._timer = later(wait, partial(self.call_later, self._show_again))

    def _brief(self, state: State | None, mine: bool) -> None:
        if state is not self._briefed[0] or mine != self._briefed[1]:
            self._briefed, self._briefed_at = (state, mine), monotonic()
            self._briefing = brief(self.game.history, mine) if state else Briefing()

    def _announce(self, state: State, mine: bool) -> None:
        over = self.is_over
        if over != self._celebrated:
            self._celebrated = over
            (self.action_celebrate if over else self.action_uncover)()
        if over and self.game.is_followed and not self._rematch:
            self.action_rematch()
        if mine and state is not self._rung_for and self.game.shared and self.app.settings.bell:
            self._rung_for = state
            self.app.bell()
