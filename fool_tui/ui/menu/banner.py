"""The game's name, between two cards."""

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


class Banner(Painted):
    DEFAULT_CSS = "Banner { height: auto; }"

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        scale = 2 if viewport.height >= 36 and viewport.width >= 110 else 1
        return PICTURE_HEIGHT * scale + 7

    def paint(self, width: int, height: int) -> list[Row]:
        look, scale = self.look, height // PICTURE_HEIGHT - 1
        spread: list[Row] = [[] for _ in range(PICTURE_HEIGHT * scale + 2)]
        for card in (FOOL, STAR, WORLD):
            art = picture(card, look, scale)
            inner, side = Segment.get_line_length(art[0]), look.span("│", "road")
            rows = [
                [look.span(f"╭{f' {numeral(card)} ':─^{inner}}╮", "road")],
                *([side, *row, side] for row in art),
                [look.span(f"╰{'─' * inner}╯", "road")],
            ]
            for line, row in zip(spread, rows, strict=True):
                line += [Segment(" "), *row, Segment(" ")]
        title = [[look.span(line, "accent")] for line in (_TITLE if look.unicode else _PLAIN_TITLE)]
        credit = [look.span("a tarot race by NotBored", "mystic")]
        return [centre(row, width) for row in (*spread, *title, credit)]
