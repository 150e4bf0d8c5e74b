"""The game's name, under some cards."""

from rich.segment import Segment
from textual.geometry import Size

from engine.cards import FOOL, STAR, WORLD
from fool_tui.ui.theme.pictures import PICTURE_HEIGHT, picture
from fool_tui.ui.theme.rows import Row, centre
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.tiles import numeral

_TITLE = (
    "╭─╴╭─╮╭─╮╷  ╷╭─╮     ╷╭─╮╷ ╷╭─╮╭╮╷╭─╴╷ ╷",
    "├─ │ ││ ││   ╰─╮     ││ ││ │├┬╯│││├─ ╰┬╯",
    "╵  ╰─╯╰─╯╰─╴ ╰─╯   ╰─╯╰─╯╰─╯╵╰╴╵╰╯╰─╴ ╵ ",
)
_PLAIN_TITLE = ("", "F O O L ' S   J O U R N E Y", "")
_MENU = 10  # lines for the entries and the keys
_THREE_CARDS = 57  # columns


class Banner(Painted):
    DEFAULT_CSS = "Banner { height: auto; }"

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        scale = 2 if viewport.height >= 36 and viewport.width >= 110 else 1
        # The menu's own lines come first.
        return min(PICTURE_HEIGHT * scale + 7, viewport.height - _MENU)

    def paint(self, width: int, height: int) -> list[Row]:
        look = self.look
        drawn = look.unicode and width >= len(_TITLE[0]) and height >= PICTURE_HEIGHT + 6
        title = [[look.span(line, "accent")] for line in (_TITLE if drawn else _PLAIN_TITLE)]
        credit = [look.span("a tarot race by NotBored", "mystic")]
        cards = self._cards(width, 2 if height > 2 * PICTURE_HEIGHT + 6 else 1)
        if height < PICTURE_HEIGHT + 6:
            title = title[1:2]
        return [centre(row, width) for row in (*cards, *title, credit)]

    def _cards(self, width: int, scale: int) -> list[Row]:
        look = self.look
        spread: list[Row] = [[] for _ in range(PICTURE_HEIGHT * scale + 2)]
        for card in (FOOL, STAR, WORLD) if width >= _THREE_CARDS else (FOOL, WORLD):
            art = picture(card, look, scale)
            inner, side = Segment.get_line_length(art[0]), look.span("│", "road")
            rows = [
                [look.span(f"╭{f' {numeral(card)} ':─^{inner}}╮", "road")],
                *([side, *row, side] for row in art),
                [look.span(f"╰{'─' * inner}╯", "road")],
            ]
            for line, row in zip(spread, rows, strict=True):
                line += [Segment(" "), *row, Segment(" ")]
        return spread
