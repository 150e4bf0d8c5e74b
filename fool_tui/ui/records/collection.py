"""A player's deck: the cards that they have met lie face up, and the others face down."""

from typing import ClassVar

from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.geometry import clamp

from engine import HouseRules
from engine.cards import ARCANA, Card
from fool_tui.analysis.stats import Figures
from fool_tui.analysis.stats_wording import cards_met
from fool_tui.ui.theme.glyphs import ARCANA_MARK
from fool_tui.ui.theme.pictures import PICTURE_HEIGHT, PICTURE_WIDTH, picture
from fool_tui.ui.theme.rows import Row, centre, clickable, joined, scrolled, spread, wrap
from fool_tui.ui.widgets.page import PAGE_KEYS, DrawnPage
from fool_tui.words.phrases import counted
from fool_tui.words.tiles import card_text, numeral, short_name

_WIDTH, _HEIGHT = PICTURE_WIDTH + 4, PICTURE_HEIGHT + 2  # with the frame and a gap
_MOST_IN_A_ROW = 8
_BACK = (
    f"{ARCANA_MARK} · · · · · · {ARCANA_MARK}",
    " ·  ╭─────╮  · ",
    f"· ╭─╯  {ARCANA_MARK}  ╰─╮ ·",
    f"· ╰─╮  {ARCANA_MARK}  ╭─╯ ·",
    " ·  ╰─────╯  · ",
    f"{ARCANA_MARK} · · · · · · {ARCANA_MARK}",
)


class CollectionScreen(DrawnPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(-1, 0)", "Card", key_display="←↑↓→", tooltip="Look at another card"),
        Binding("right", "move(1, 0)", show=False),
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("pageup", "move(0, -2)", show=False),
        Binding("pagedown", "move(0, 2)", show=False),
        Binding("home", "pick(0)", show=False),
        Binding("end", f"pick({len(ARCANA) - 1})", show=False),
        *PAGE_KEYS,
    ]

    def __init__(self, player: str, tally: Figures, cursor: int) -> None:
        super().__init__()
        self._player, self._tally, self._cursor = player, tally, cursor
        self._across, self._top = 1, 0

    def action_pick(self, number: int) -> None:
        self._cursor = clamp(number, 0, len(ARCANA) - 1)
        self.drawing.redraw()

    def action_move(self, right: int, down: int) -> None:
        self.action_pick(self._cursor + right + down * self._across)

    def wheel(self, way: int) -> None:
        self.action_move(0, way)

    def paint(self, width: int, height: int) -> list[Row]:
        span = self.app.look.span
        across = self._across = max(1, min(width // _WIDTH, _MOST_IN_A_ROW))
        lines = [ARCANA[first : first + across] for first in range(0, len(ARCANA), across)]
        room = max(1, min((height - 3) // _HEIGHT, len(lines)))
        self._top = scrolled(self._top, self._cursor // across, len(lines), room)
        spare = height - 3 - room * _HEIGHT
        whole = len(self._tally["cards"]) == len(ARCANA)
        met = span(f" {'the whole deck' if whole else cards_met(self._tally)} ", "mystic")
        rows = [spread([span(f" The cards of {self._player}", "accent")], [met], width)]
        rows += [[]] * ((spare - 1) // 2)
        left = (width - across * _WIDTH) // 2
        for cards in lines[self._top : self._top + room]:
            drawn = zip(*map(self._card, cards), strict=True)
            rows += [[Segment(" " * (left + 1)), *joined(parts, "  ")] for parts in drawn]
        if spare > 0:
            up, down = self._top > 0, self._top + room < len(lines)
            more = f"{'↑ ' if up else ''}{'↓ ' if down else ''}"
            rows.append(centre([span(f"{more}more" if more else "", "dim")], width))
        return rows + [centre(row, width) for row in self._caption(ARCANA[self._cursor], width)]

    def _card(self, card: Card) -> list[Row]:
        span, times = self.app.look.span, self._tally["cards"].get(card.name)
        picked = card.number == self._cursor
        frame = "accent" if picked else "mystic" if times else "road"
        corners, rule, edge = ("╔╗╚╝", "═", "║") if picked else ("╭╮╰╯", "─", "│")
        if times:
            face, foot = picture(card, self.app.look), f" {short_name(card)} "
        else:
            face, foot = [[span(line, "road")] for line in _BACK], ""
        head = f" {numeral(card)} ".center(PICTURE_WIDTH, rule)
        rows = [
            [span(f"{corners[0]}{head}{corners[1]}", frame)],
            *([span(edge, frame), *row, span(edge, frame)] for row in face),
            [span(f"{corners[2]}{foot.center(PICTURE_WIDTH, rule)}{corners[3]}", frame)],
        ]
        return [clickable(row, f"pick({card.number})") for row in rows]

    def _caption(self, card: Card, width: int) -> list[Row]:
        span, times = self.app.look.span, self._tally["cards"].get(card.name)
        met = f"met {'once' if times == 1 else counted(times, 'time')}" if times else "not met yet"
        words = card_text(card, HouseRules()) if times else f"It waits on tile {card.tile}."
        return [[span(card.name, "accent"), span(f", {met}", "dim")], *wrap([span(words)], width)]
