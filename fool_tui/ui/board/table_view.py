"""The board, log, players and card together, as the game and the replay both show them."""

from collections.abc import Mapping, Sequence
from typing import cast

from textual.app import ComposeResult
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import Layout, WidgetPlacement
from textual.widget import Widget

from engine import History
from fool_tui.ui.board.card import CardView
from fool_tui.ui.board.dice import DiceView, desk_height
from fool_tui.ui.board.log import LogView
from fool_tui.ui.board.players import PlayersView
from fool_tui.ui.board.scene import OptionTile, Scene, scene_at
from fool_tui.ui.board.view import BoardView
from fool_tui.ui.theme.rows import Row
from fool_tui.ui.theme.sizes import TALL, is_narrow

_SIDE_SHARE, _NARROWEST_SIDE, _WIDEST_SIDE = 0.26, 24, 38
_LEAST_LOG = 2  # lines; a prompt that grows takes these before it takes any of the board
_USUAL_PROMPT = 4
_WHOLE_CARD = 11
_ROOMY_LOG = 3  # for a card on its side, or for the chat after a game


class TableView(Widget):
    """A `desk` goes under the log, as tall as it asks to be, and brings the dice beside it."""

    DEFAULT_CSS = "TableView { height: 1fr; }"
    BLANK = True

    def __init__(
        self, history: History, at: int, desk: Widget | None = None, card: CardView | None = None
    ) -> None:
        super().__init__()
        self.scene = scene_at(history, at)
        self.board = BoardView(history.setup.board)
        self.board.followers.append(self._show_card)
        self.story = LogView(history)
        self.story.caption = self._caption
        self.players = PlayersView(self.scene.state)
        self.card = card or CardView(self.scene)
        self.desk, self.dice = desk, DiceView(self.scene)
        self.cover: Widget | None = None  # shown in place of the board
        self._reach: Mapping[int, float] = {}

    @property
    def layout(self) -> Layout:
        return TableLayout()

    def compose(self) -> ComposeResult:
        yield from (self.board, self.story, self.players, self.card)
        if self.desk:
            yield from (self.desk, self.dice)

    def show(
        self,
        scene: Scene,
        reach: Mapping[int, float] | None = None,
        offers: Sequence[OptionTile] = (),
    ) -> None:
        self.scene = self.card.scene = self.dice.scene = scene
        self._reach = reach or {}
        self.board.show(scene, self._reach if self.card.app.settings.reach else {}, offers)
        self.story.show(scene.number, scene.told)
        self.players.state = scene.state
        self.players.redraw()
        self.dice.redraw()
        self._show_card()

    def cover_board(self, cover: Widget | None) -> None:
        """Show this in the board's place, or with None the board again."""
        if self.cover:
            self.cover.remove()
        self.cover = cover
        if cover:
            self.mount(cover)
        self._show_card()
        self.refresh(layout=True)

    def show_chances(self, chances: Sequence[float] | None) -> None:
        if chances != self.players.chances:
            self.players.chances = chances
            self.players.redraw()

    def _show_card(self) -> None:
        tile = self.card.pointed = self.board.pointed
        self.card.pointed_chance = self._reach.get(tile or 0)
        (self.story if is_narrow(self.app.size) else self.card).redraw()
        if self.story.size.height < _LEAST_LOG and self._caption(self.app.size.width, _LEAST_LOG):
            self.board.refresh(layout=True)

    def _caption(self, width: int, height: int) -> list[Row]:
        return [] if self.cover else self.card.caption(width, height)


class TableLayout(Layout):
    """Two columns, or on a narrow screen one, with the players on top."""

    name = "table"

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> list[WidgetPlacement]:
        view = cast(TableView, parent)
        regions: dict[Widget, Region] = {}
        terminal, main, side = view.app.size, size.region, None
        gap = int(terminal.height >= TALL)

        def wanted(widget: Widget, room: Region) -> int:
            return min(widget.get_content_height(size, terminal, room.width), room.height)

        if is_narrow(terminal):
            regions[view.players], main = main.split_horizontal(wanted(view.players, main))
        else:
            width = min(max(int(size.width * _SIDE_SHARE), _NARROWEST_SIDE), _WIDEST_SIDE)
            main, side = main.split_vertical(-width)
        room, prompt = main, 0
        if view.desk:
            prompt = wanted(view.desk, main)
            room, regions[view.desk] = main.split_horizontal(main.height - prompt)
        if side:
            players, card = side.split_horizontal(wanted(view.players, side))
            regions[view.players] = players.shrink((0, gap, 0, gap))
            if view.dice in children:
                least = min(desk_height(terminal, view.scene.state.setup.rules), card.height)
                # The dice keep level with the prompt, as long as the card keeps its picture.
                dice = max(min(prompt, card.height - _WHOLE_CARD), least)
                card, regions[view.dice] = card.split_horizontal(card.height - dice)
            regions[view.card] = card.shrink((gap, 0, 0, 0))
        log = max(_LEAST_LOG - max(prompt - _USUAL_PROMPT, 0), bool(view.story.unread))
        # The board's shape is for the usual prompt, so that a longer one doesn't redraw it.
        usual = main.height - min(prompt, desk_height(terminal)) - _LEAST_LOG
        whole = view.board.get_content_height(Size(main.width, usual), terminal, main.width)
        # A card does without its picture, rather than make a board scroll that would fit.
        if view.cover or (not side and whole > usual):
            log = _ROOMY_LOG
        elif view.story.caption(size.width, _LEAST_LOG):
            log = _LEAST_LOG
        board = max(min(whole, room.height - log), 0)
        view.board.squeezed = whole - board
        regions[view.cover or view.board], below = room.split_horizontal(board)
        regions[view.story] = below.shrink((gap if below.height > _ROOMY_LOG else 0, 0, 0, 0))
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, widget)
            for widget, region in regions.items()
            if widget in children and region.area
        ]
