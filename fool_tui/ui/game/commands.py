"""What a player can do at a table besides answering: votes, resigning, saving and rematches."""

import asyncio

from textual.worker import Worker

from fool_tui.table.place import Place
from fool_tui.table.room import RoomPlace
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Notice
from fool_tui.ui.board.page import TablePage
from fool_tui.ui.game import dialogs
from fool_tui.ui.widgets.chat import chat_row
from fool_tui.words.phrases import listed

GATHERING = 4  # seconds after asking for a rematch, before its waiting room opens
_LOOK_AGAIN = 0.05


class GameCommands(TablePage):
    """The part of the game screen that needs only its place."""

    place: Place
    _rematch: Worker[None] | None = None
    _is_impatient = False  # the key was pressed again, while we waited for the others

    def action_hand_over(self) -> None:
        dialogs.hand_over(self, self.place)

    def action_go_on(self) -> None:
        with self.app.reporting():
            self.place.go_on()

    def action_come_back(self) -> None:
        with self.app.reporting():
            self.place.come_back()

    def action_resign(self) -> None:
        dialogs.resign(self, self.place)

    def action_take_win(self) -> None:
        with self.app.reporting():
            self.place.take_win()

    def action_play_on(self) -> None:
        with self.app.reporting():
            self.place.play_on()

    def action_find(self) -> None:
        dialogs.find_player(self, self.place)

    def action_log(self) -> None:
        dialogs.read_log(self, self.place, self.view.story.asides)

    def action_save(self) -> None:
        dialogs.save(self, self.place)

    def action_report(self) -> None:
        dialogs.report(self, self.place)

    def action_practise(self) -> None:
        dialogs.practise(self, self.place)

    def action_rematch(self, change: bool = False) -> None:
        self._is_impatient = bool(self._rematch and not self._rematch.is_finished)
        if self.app.screen is self and not self._is_impatient:
            self._rematch = self.run_worker(self._ask_for_rematch(change))

    def action_menu(self) -> None:
        self.app.leave_all()

    def leave(self) -> None:
        dialogs.leave(self, self.place)

    async def _ask_for_rematch(self, change: bool) -> None:
        with self.app.reporting():
            following = await self.place.rematch(change)
            if isinstance(following, RoomPlace) and not change:
                following = await self._wait_for_the_others(following)
            if isinstance(following, Roster):
                from fool_tui.ui.room.new_game import NewGameScreen

                self.app.push_screen(NewGameScreen(rematch=following), self._go_to)
            elif self in self.app.screen_stack and isinstance(following, Place | RoomPlace):
                self._go_to(following)
            else:  # the player has left meanwhile
                await following.close()

    async def _wait_for_the_others(self, room: RoomPlace) -> Place | RoomPlace:
        """Friends mostly ask within moments of each other, and then nobody need see the room."""
        if names := room.roster.awaited_names:
            waiting = Notice(f"Waiting for {listed(names)}…")
            self.view.story.add_aside(chat_row(self.app.look, waiting))
        try:
            for _ in range(round(GATHERING / _LOOK_AGAIN)):
                if room.game or not room.me or self._is_impatient:
                    break
                await asyncio.sleep(_LOOK_AGAIN)
        except asyncio.CancelledError:
            await (room.game or room).close()
            raise
        return room.game or room

    def _go_to(self, following: Place | RoomPlace | None) -> None:
        if following is not None:
            while self.app.screen is not self:  # the help, say, opened meanwhile
                self.app.pop_screen()
            self.app.enter(following, replace=True)
