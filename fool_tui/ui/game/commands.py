"""What a player can do at a table besides answering: votes, resigning, saving and rematches."""

from textual.worker import Worker

from fool_tui.table.place import Place
from fool_tui.table.room import RoomPlace
from fool_tui.table.roster import Roster
from fool_tui.ui.board.page import TablePage
from fool_tui.ui.game import dialogs


class GameCommands(TablePage):
    """The part of the game screen that needs only its place."""

    place: Place
    _rematch: Worker[None] | None = None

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
        if self.app.screen is self and (self._rematch is None or self._rematch.is_finished):
            self._rematch = self.run_worker(self._ask_for_rematch(change))

    def action_menu(self) -> None:
        self.app.leave_all()

    def leave(self) -> None:
        dialogs.leave(self, self.place)

    async def _ask_for_rematch(self, change: bool) -> None:
        with self.app.reporting():
            following = await self.place.rematch(change)
            if isinstance(following, Roster):
                from fool_tui.ui.room.new_game import NewGameScreen

                self.app.push_screen(NewGameScreen(rematch=following), self._go_to)
            elif self in self.app.screen_stack and isinstance(following, Place | RoomPlace):
                self._go_to(following)
            else:  # the player has left meanwhile
                await following.close()

    def _go_to(self, following: Place | RoomPlace | None) -> None:
        if following is not None:
            while self.app.screen is not self:  # the help, say, opened meanwhile
                self.app.pop_screen()
            self.app.enter(following, replace=True)
