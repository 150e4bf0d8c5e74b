"""The card that last acted, or the tile that is pointed at."""

from functools import lru_cache

from rich.segment import Segment

from engine import Board, HouseRules
from engine.board import HOME_TILE, LAST_TILE
from engine.cards import CARD_AT, FOOL, Card
from fool_tui.ui.board.scene import Scene
from fool_tui.ui.theme.look import Look, name_role
from fool_tui.ui.theme.pictures import PICTURE_HEIGHT, PICTURE_WIDTH, picture
from fool_tui.ui.theme.rows import Row, centre, fit, shorten, width_of, wrap
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.tiles import card_effect, numeral, tile_effect, tile_title

_GOAL = f"Race out to {LAST_TILE}, then come back and stop on {HOME_TILE} to win."
_WIDEST = 40


class CardView(Painted):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self.pointed: int | None = None
        self.pointed_chance: float | None = None

    def paint(self, width: int, height: int) -> list[Row]:
        look, scene = self.look, self.scene
        setup = scene.state.setup
        if self.pointed is not None:
            return explain_tile(
                look, setup.board, setup.rules, self.pointed, width, height, self.pointed_chance
            )
        if scene.card is None:
            return draw_card(look, FOOL, "The journey", _GOAL, [], "road", width, height)
        foot, frame = [look.span(" last card ", "dim")], "road"
        if (seat := scene.card_seat) is not None:
            name = shorten(setup.names[seat], min(width, _WIDEST) - 12)
            foot, frame = [look.span(f" for {name} ", name_role(setup, seat))], "accent"
        title = f"{numeral(scene.card)} {scene.card.name}"
        return draw_card(
            look,
            scene.card,
            title,
            card_effect(scene.card, setup.rules),
            foot,
            frame,
            width,
            height,
        )


def explain_tile(
    look: Look,
    board: Board,
    rules: HouseRules,
    tile: int,
    width: int,
    height: int,
    chance: float | None = None,
) -> list[Row]:
    card = CARD_AT.get(tile)
    title = f"{numeral(card)} {card.name}" if card else tile_title(board, tile)
    foot = [look.span(f" tile {tile}{f' · {chance:.0%} now' if chance else ''} ")]
    text = tile_effect(board, rules, tile)
    return draw_card(look, card, title, text, foot, "mystic", width, height)


def tile_caption(
    look: Look, board: Board, rules: HouseRules, tile: int, chance: float | None = None
) -> Row:
    """What `explain_tile` says, as running text for a screen with no room for a card."""
    heading = f"{tile} {tile_title(board, tile)}{f', {chance:.0%} now' if chance else ''}: "
    return [look.span(heading, "accent"), Segment(tile_effect(board, rules, tile))]


def draw_card(
    look: Look,
    card: Card | None,
    title: str,
    text: str,
    foot: Row,
    frame: str,
    width: int,
    height: int,
) -> list[Row]:
    """A framed card, with its picture at the largest size that leaves room for its text."""
    rows, inner = _drawn(look, card, title, text, frame, width, height)
    return [*rows[:-1], centre(_edge(look, "╰╯", foot, frame, inner), width)]


@lru_cache(512)
def _drawn(
    look: Look,
    card: Card | None,
    title: str,
    text: str,
    frame: str,
    width: int,
    height: int,
) -> tuple[list[Row], int]:
    """The card with an empty foot, since names there would make every card another one."""
    large = width >= 2 * PICTURE_WIDTH + 1 and height >= 2 * PICTURE_HEIGHT + 6
    inner = min(width, _WIDEST if large else 30) - 2
    words = [centre(row, inner) for row in wrap([Segment(text)], inner - 2 * (inner > 24))]
    scale = min((height - 2 - len(words)) // PICTURE_HEIGHT, 2 if large else 1)
    body: list[Row] = []
    if card and scale > 0:
        for row in picture(card, look, scale):
            # At 120 columns the large picture is one column too wide, and loses it.
            row = Segment.adjust_line_length(row, inner, pad=False)
            body.append(list(Segment.apply_style(centre(row, inner), look["night"])))
    # Most cards come out one height, so that the frame stands still from card to card.
    spare = max(min(height - 2 - len(body), 5 if inner > 24 else 3) - len(words), 0)
    body += [fit([], inner)] * (spare // 2) + words + [fit([], inner)] * (spare - spare // 2)

    heading = [look.span(f" {title} " if len(title) + 2 <= inner else title, "accent")]
    return framed(look, heading, body[: height - 2], [], frame, inner, width), inner


def framed(
    look: Look, heading: Row, body: list[Row], foot: Row, frame: str, inner: int, width: int
) -> list[Row]:
    """Rows that are `inner` wide, in a card's frame, in the middle of `width`."""
    side = look.span("│", frame)
    rows = [_edge(look, "╭╮", heading, frame, inner), *([side, *row, side] for row in body)]
    return [centre(row, width) for row in (*rows, _edge(look, "╰╯", foot, frame, inner))]


def _edge(look: Look, corners: str, label: Row, frame: str, inner: int) -> Row:
    rule = max(inner - width_of(label), 0)
    left, right = corners[0] + "─" * (rule // 2), "─" * (rule - rule // 2) + corners[1]
    return [look.span(left, frame), *fit(label, inner - rule), look.span(right, frame)]
