"""Where the board, the log and the panels go, at every size of terminal."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import Layout, WidgetPlacement
from textual.widget import Widget

from fool_tui.ui.board.log import LogView
from fool_tui.ui.theme.sizes import TALL, is_narrow

_SIDE_SHARE, _NARROWEST_SIDE, _WIDEST_SIDE = 0.26, 24, 38
_LEAST_LOG = 2  # lines; a prompt that grows takes these before it takes any of the board
_USUAL_PROMPT = 4
_WHOLE_CARD = 11
_ROOMY_LOG = 3  # for a tile's text, or for the chat after a game


class Panels(NamedTuple):
    board: Widget
    log: LogView
    under_log: Sequence[Widget]
    players: Widget
    card: Widget
    under_card: Sequence[Widget]


class TableLayout(Layout):
    """Two columns, or on a narrow screen one, with the players on top and no card."""

    name = "table"

    def __init__(self, panels: Panels) -> None:
        self._panels = panels
        self.cover: Widget | None = None  # shown in place of the board

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> list[WidgetPlacement]:
        panels, terminal = self._panels, parent.app.size
        regions: dict[Widget, Region] = {}
        gap = int(terminal.height >= TALL)

        def wanted(widget: Widget, room: Region) -> int:
            if widget not in children:
                return 0
            return min(widget.get_content_height(size, terminal, room.width), room.height)

        def from_top(widget: Widget, room: Region, height: int) -> Region:
            regions[widget], rest = room.split_horizontal(height)
            return rest

        def from_bottom(widgets: Sequence[Widget], room: Region) -> Region:
            for widget in reversed(widgets):
                room, regions[widget] = room.split_horizontal(room.height - wanted(widget, room))
            return room

        main, side = size.region, None
        if is_narrow(terminal):
            main = from_top(panels.players, main, wanted(panels.players, main))
        else:
            width = min(max(int(size.width * _SIDE_SHARE), _NARROWEST_SIDE), _WIDEST_SIDE)
            main, side = main.split_vertical(-width)
        room = from_bottom(panels.under_log, main)
        prompt = main.height - room.height
        if side:
            rest = from_top(panels.players, side, wanted(panels.players, side))
            regions[panels.players] = regions[panels.players].shrink((0, gap, 0, gap))
            card = from_bottom(panels.under_card, rest)
            # The dice's panel keeps level with the prompt, as long as the card keeps its picture.
            rise = min(card.bottom - room.bottom, card.height - _WHOLE_CARD)
            if panels.under_card and rise > 0:
                regions[panels.under_card[0]] = regions[panels.under_card[0]].grow((rise, 0, 0, 0))
                card = card.shrink((0, 0, rise, 0))
            regions[panels.card] = card.shrink((gap, 0, 0, 0))
        log = max(_LEAST_LOG - max(prompt - _USUAL_PROMPT, 0), bool(panels.log.unread))
        if panels.log.caption or self.cover:
            log = _ROOMY_LOG
        board = max(min(wanted(panels.board, room), room.height - log), 0)
        regions[panels.log] = from_top(self.cover or panels.board, room, board).shrink(
            (gap, 0, 0, 0)
        )
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, widget)
            for widget, region in regions.items()
            if widget in children and region.area
        ]
