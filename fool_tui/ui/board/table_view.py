"""The board, log, players and card together, as the game and the replay both show them."""

from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.layout import Layout
from textual.widget import Widget

from engine import History
from fool_tui.ui.board.card import CardView, tile_caption
from fool_tui.ui.board.layout import Panels, TableLayout
from fool_tui.ui.board.log import LogView
from fool_tui.ui.board.offers import Offer
from fool_tui.ui.board.players import PlayersView
from fool_tui.ui.board.scene import Scene, scene_at
from fool_tui.ui.board.view import BoardView
from fool_tui.ui.theme.sizes import is_narrow


class TableView(Widget):
    """Widgets under the log or the card are as tall as their `get_content_height` says."""

    DEFAULT_CSS = "TableView { height: 1fr; }"

    def __init__(
        self,
        history: History,
        number: int,
        under_log: Sequence[Widget] = (),
        under_card: Sequence[Widget] = (),
        card: CardView | None = None,
    ) -> None:
        super().__init__()
        self.scene = scene_at(history, number)
        self.board = BoardView(history.setup.board)
        self.board.followers.append(self._show_card)
        self.story = LogView(history)
        self.players = PlayersView(self.scene.state)
        self.card = card or CardView(self.scene)
        self._parts = [self.board, self.story, *under_log, self.players, self.card, *under_card]
        self._table_layout = TableLayout(
            Panels(self.board, self.story, under_log, self.players, self.card, under_card)
        )
        self._reach: Mapping[int, float] = {}

    @property
    def layout(self) -> Layout:
        return self._table_layout

    def compose(self) -> ComposeResult:
        yield from self._parts

    def show(
        self, scene: Scene, reach: Mapping[int, float] | None = None, offers: Sequence[Offer] = ()
    ) -> None:
        self.scene = self.card.scene = scene
        self._reach = reach or {}
        self.board.show(scene, reach, offers)
        self.story.show(scene.number, scene.told)
        self.players.state = scene.state
        self.players.redraw()
        self._show_card()

    def cover_board(self, cover: Widget | None) -> None:
        """Show this in the board's place, or with None the board again."""
        if old := self._table_layout.cover:
            old.remove()
        self._table_layout.cover = cover
        if cover:
            self.mount(cover)
        self.refresh(layout=True)

    @property
    def is_covered(self) -> bool:
        return self._table_layout.cover is not None

    def show_chances(self, chances: Sequence[float] | None) -> None:
        if chances != self.players.chances:
            self.players.chances = chances
            self.players.redraw()

    def move_pointer(self, right: int, down: int) -> None:
        state = self.scene.state
        self.board.move_pointer(right, down, start=state.pawns[state.turn].tile)

    def on_resize(self) -> None:
        self._show_card()

    def _show_card(self) -> None:
        """With no room for the card, the tile that is pointed at is explained over the log."""
        tile, setup, narrow = self.board.pointed, self.scene.state.setup, is_narrow(self.app.size)
        chance = self._reach.get(tile or 0)
        caption = None
        if tile and narrow:
            caption = tile_caption(self.card.look, setup.board, setup.rules, tile, chance)
        if caption != self.story.caption:
            if not (caption and self.story.caption):
                self.refresh(layout=True)
            self.story.caption = caption
            self.story.redraw()
        self.card.pointed, self.card.pointed_chance = tile, chance
        if not narrow:
            self.card.redraw()
