"""The board, log, players and card together, as the game and the replay both show them."""

from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from engine import History
from fool_tui.ui.board.card import CardView
from fool_tui.ui.board.log import LogView
from fool_tui.ui.board.players import PlayersView
from fool_tui.ui.board.scene import Scene, scene_at
from fool_tui.ui.board.view import BoardView


class TableView(Horizontal):
    DEFAULT_CSS = """
    TableView {
        #side { width: 26%; min-width: 24; max-width: 38; }
        LogView, CardView { height: 1fr; }
    }
    """

    def __init__(
        self,
        history: History,
        number: int,
        under_log: Sequence[Widget] = (),
        under_card: Sequence[Widget] = (),
    ) -> None:
        super().__init__()
        self.scene = scene_at(history, number)
        self.board = BoardView(history.setup.board)
        self.story = LogView(history)
        self.players = PlayersView(self.scene.state)
        self.card = CardView(self.scene)
        self._under_log, self._under_card = under_log, under_card
        self._reach: Mapping[int, float] = {}

    def compose(self) -> ComposeResult:
        yield Vertical(self.board, self.story, *self._under_log)
        yield Vertical(self.players, self.card, *self._under_card, id="side")

    def show(self, scene: Scene, reach: Mapping[int, float] | None = None) -> None:
        self.scene = self.card.scene = scene
        self._reach = reach or {}
        self.board.show(scene, {tile: (f"{p:.0%}", "good") for tile, p in self._reach.items()})
        self.story.show(scene.number, scene.told)
        self.players.state = scene.state
        self.players.redraw()
        self._show_card()

    def show_chances(self, chances: Sequence[float] | None) -> None:
        self.players.chances = chances
        self.players.redraw()

    def move_pointer(self, right: int, down: int) -> None:
        state = self.scene.state
        self.board.move_pointer(right, down, start=state.pawns[state.turn].tile)

    def on_board_view_pointed(self) -> None:
        self._show_card()

    def _show_card(self) -> None:
        self.card.pointed = self.board.pointed
        self.card.pointed_chance = self._reach.get(self.board.pointed or 0)
        self.card.redraw()
