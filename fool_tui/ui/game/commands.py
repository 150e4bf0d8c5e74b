"""What a player can do at a table besides answering, and the dialogs that go with it."""

import asyncio
import contextlib
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from textual.worker import Worker

from engine import Refusal
from fool_tui.table import commands as c
from fool_tui.table.place import Place, Response
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Notice, Reply
from fool_tui.table.views import GameView, RoomView
from fool_tui.ui.board.page import TablePage
from fool_tui.ui.widgets.chat import chat_row
from fool_tui.ui.widgets.dialogs import Ask, choose, confirm
from fool_tui.words.phrases import listed, sentence

GATHERING = 4  # seconds after asking for a rematch, before its waiting room opens
KINDS = {c.tag_of(kind): kind for kind in c.GAME_COMMANDS}  # an action is named after its command


class GameCommands(TablePage):
    """The part of the game screen that needs only its place."""

    def __init__(self, place: Place[GameView]) -> None:
        super().__init__()
        self.place, self.game = place, place.view()
        self._rematch: Worker[None] | None = None
        self._is_impatient = False  # the key was pressed again, while we waited for the others

    async def do(self, command: c.Command) -> Response:
        """Raises FoolError."""
        try:
            return await self.place.do(command)
        finally:
            self.game = self.place.view()

    async def action_do(self, tag: str) -> None:
        """Give a command that needs no more than its name."""
        await self._give(KINDS[tag]())

    async def _give(self, command: c.Command) -> None:
        with self.app.reporting():
            await self.do(command)

    def action_hand_over(self) -> None:
        game = self.game
        question = "Let a bot play for {}?"
        if game.shared:
            question += " It happens once everyone here agrees."
        seats = game.absent & game.awaited or game.replaceable
        self._about_a_seat("Hand over", "Whose seat goes to a bot?", question, seats, c.HandOver)

    def action_resign(self) -> None:
        question = "A bot takes {}'s seat for good."
        if any(event.seat in self.game.resignable for event in self.game.history.events):
            question += " The game counts as a loss."
        self._about_a_seat("Resign", "Who resigns?", question, self.game.resignable, c.Resign)

    def action_find(self) -> None:
        here = "\n".join(f"{what:<9}{value}" for what, value in self.game.about)
        question = (
            f"Players and spectators reach you here:\n\n{here}\n\n"
            "If a player who is away has a new address, type it:"
        )
        self.app.push_screen(Ask("Find", question, lambda text: text and self.do(c.Find(text))))

    def action_save(self) -> None:
        """Ask where to copy the game or, if a failed save holds it, where to go on with it."""

        async def copy(name: str) -> None:
            if isinstance(reply := await self.do(c.Save(name)), Reply):
                self.notify(" ".join(reply.prose()))

        async def go_on(name: str) -> None:
            if self.place.view().held:
                await self.do(c.Save(name) if name.strip() else c.Retry())
                if self.game.held:
                    raise Refusal(self.game.held)

        if not self.game.held:
            self.app.push_screen(Ask("Save a copy", "A name for the library, or a path:", copy))
        elif not isinstance(self.app.screen, Ask):
            question = (
                f"{sentence(self.game.held)}.\n\nThe game is held, and nothing is lost. Type a "
                "path to go on in another file, or leave it empty to try this one again."
            )
            self.app.push_screen(Ask("Save elsewhere", question, go_on))

    def action_share(self) -> None:
        from fool_tui.ui.room.share import ShareScreen

        self.app.push_screen(ShareScreen(self.place))

    def action_log(self) -> None:
        from fool_tui.ui.replay.log import LogScreen

        history = self.game.history.snapshot()
        log = LogScreen(history, history.count, self.view.story.asides)
        self.app.push_screen(log, self.look_back)

    def action_report(self) -> None:
        from fool_tui.ui.replay.report import ReportScreen

        self.app.push_screen(ReportScreen(self.game.recording, self.game.claimed), self.look_back)

    def action_practise(self) -> None:
        from fool_tui.ui.replay.practice import PracticeScreen

        self.app.push_screen(PracticeScreen(self.game.recording, seats=self.game.claimed))

    def action_rematch(self, change: bool = False, move: str = "") -> None:
        self._is_impatient = bool(self._rematch and not self._rematch.is_finished)
        if self.app.screen is self and not self._is_impatient:
            self._rematch = self.run_worker(self._ask_for_rematch(change, move))

    def action_free_will(self) -> None:
        self.action_rematch(change=True, move="either")

    def action_menu(self) -> None:
        self.app.leave_all()

    def look_back(self, number: int | None) -> None:
        from fool_tui.ui.replay.screen import ReplayScreen

        if number is not None:
            recording = self.game.recording.snapshot()
            self.app.push_screen(ReplayScreen(recording, at=number, hints=self.game.hints))

    def leave(self) -> None:
        game = self.game
        others = (seat for seat in range(len(game.names)) if seat not in game.claimed)
        others_play = any(not game.recording.bot_level(seat) for seat in others)
        hosts_party = game.can(c.Free)
        if not (others_play and (game.seats or hosts_party)) or game.over or game.stopped:
            self.app.leave()
            return
        question = "The others will have to wait for you. Your seat is kept."
        if hosts_party:
            question = "The phones will have to wait until you resume the game."
        elif game.can(c.Resign):
            question += "\n\nTo give it up for good instead, cancel and press x."
        confirm(self.app, "Leave", question, self.app.leave)

    def _about_a_seat(
        self,
        verb: str,
        whose: str,
        question: str,
        seats: Collection[int],
        command: Callable[[str], c.Command],
    ) -> None:
        """Ask whose seat, unless there is only one, and then ask to confirm."""
        names = {seat: self.game.names[seat] for seat in sorted(seats)}

        def ask(seat: int) -> None:
            give = partial(self.call_later, self._give, command(names[seat]))
            confirm(self.app, verb, question.format(names[seat]), give)

        if len(names) > 1:
            choose(self.app, verb, whose, names, ask)
        elif names:
            ask(min(names))

    async def _ask_for_rematch(self, change: bool, move: str) -> None:
        with self.app.reporting():
            following = await self.do(c.Rematch(change))
            if isinstance(following, Roster):
                from fool_tui.ui.room.new_game import NewGameScreen

                self.app.push_screen(NewGameScreen(move=move, rematch=following), self._go_to)
            elif isinstance(following, Place):
                if move and following.view().can(c.Set):
                    await following.do(c.Set(f"move={move}"))
                if isinstance(following.view(), RoomView) and not change:
                    await self._wait_for_the_others(following)
                if self in self.app.screen_stack:
                    self._go_to(following.game or following)
                else:  # the player has left meanwhile
                    await (following.game or following).close()

    async def _wait_for_the_others(self, room: Place[RoomView]) -> None:
        """Friends mostly ask within moments of each other, and then nobody need see the room."""
        if names := room.view().roster.awaited_names:
            waiting = Notice(f"Waiting for {listed(names)}…")
            self.view.story.add_aside(chat_row(self.app.look, waiting))
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(GATHERING):
                    # Subscribing would take the news that waits for the room's own screen.
                    while not room.game and room.view().me and not self._is_impatient:
                        await asyncio.sleep(0.05)
        except asyncio.CancelledError:
            await (room.game or room).close()
            raise

    def _go_to(self, following: Place[Any] | None) -> None:
        if following is not None:
            while self.app.screen is not self:  # the help, say, opened meanwhile
                self.app.pop_screen()
            self.app.enter(following, replace=True)
