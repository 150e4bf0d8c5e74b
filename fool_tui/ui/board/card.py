"""The card that last acted, or the tile that is pointed at."""

from functools import lru_cache
from itertools import zip_longest

from rich.segment import Segment

from engine.board import HOME_TILE, LAST_TILE
from engine.cards import CARD_AT, FOOL, Card
from fool_tui.ui.board.scene import Scene
from fool_tui.ui.theme.look import NAME_ROLES, Look, card_role, name_role
from fool_tui.ui.theme.pictures import (
    ICON_HEIGHT,
    ICON_WIDTH,
    PICTURE_HEIGHT,
    PICTURE_WIDTH,
    picture,
)
from fool_tui.ui.theme.rows import Row, centre, fit, shorten, width_of, wrap
from fool_tui.ui.theme.sizes import is_narrow
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.tiles import card_effect, card_meaning, numeral, tile_effect, tile_title

GOAL = f"Race out to {LAST_TILE}, then come back and stop on {HOME_TILE} to win."
_SLEPT = "It sleeps: a swap needs both dice."
_WIDEST = 40


class CardView(Painted):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self.pointed: int | None = None
        self.pointed_chance: float | None = None

    def paint(self, width: int, height: int) -> list[Row]:
        return draw_card(self.look, *self._shown(min(width, _WIDEST) - 12), width, height)

    def caption(self, width: int, height: int) -> list[Row]:
        """For a narrow screen: the card on its side, while it acts or a tile is pointed at."""
        if not is_narrow(self.app.size) or (self.pointed is None and self.scene.card_seat is None):
            return []
        look, (card, title, text, foot, frame) = self.look, self._shown(width // 4)
        bar, heading = look.span("▌", frame), [look.span(title, frame), *foot]
        room = width - ICON_WIDTH - 2
        words = [fit(heading, room), *wrap([Segment(text)], room)]
        if card is None or not len(words) <= ICON_HEIGHT <= height:
            rows = wrap([*heading, Segment(f"· {text}")], width - 3, most=height)
            return [[bar, Segment(" "), *row] for row in rows]
        art = picture(card, look, ICON_WIDTH, ICON_HEIGHT)
        pairs = zip_longest(art, words, fillvalue=Row())
        return [[bar, *left, Segment(" "), *right] for left, right in pairs]

    def _shown(self, name_width: int) -> tuple[Card | None, str, str, Row, str]:
        """The card, its title, its text, its foot and the role of its frame."""
        look, scene, tile = self.look, self.scene, self.pointed
        setup, card = scene.state.setup, CARD_AT.get(tile) if tile else scene.card
        title = f"{numeral(card)} {card.name}" if card else ""
        frame = NAME_ROLES[card_role(card)] if card else "dim"
        if tile:
            chance = f" · {self.pointed_chance:.0%} now" if self.pointed_chance else ""
            title = title or tile_title(setup.board, tile)
            text = tile_effect(setup.board, setup.rules, tile)
            return card, title, text, [look.span(f" tile {tile}{chance} ")], frame
        if card is None:
            return FOOL, "The journey", GOAL, [], "road"
        text = card_effect(card, setup.rules)
        if (seat := scene.card_seat) is None:
            return card, title, text, [look.span(" last card ", "dim")], "road"
        name = shorten(setup.names[seat], name_width)
        foot = [look.span(f" for {name} ", name_role(setup, seat))]
        return card, title, _SLEPT if scene.slept else text, foot, frame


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
    large = width >= 2 * PICTURE_WIDTH + 1 and height >= 2 * PICTURE_HEIGHT + 6
    inner = min(width, _WIDEST if large else 30) - 2
    heading = [look.span(f" {title} " if len(title) + 2 <= inner else title, "accent")]
    body = _body(look, card, text, inner, height - 2, large)
    return framed(look, heading, body, foot, frame, inner, width)


@lru_cache(512)
def _body(
    look: Look, card: Card | None, text: str, inner: int, height: int, large: bool
) -> list[Row]:
    room = inner - 2 if inner > 24 else inner
    words = wrap([Segment(text)], room)
    scale = min((height - len(words)) // PICTURE_HEIGHT, 2 if large else 1)
    art: list[Row] = []
    if card and scale > 0:
        # At 120 columns the large picture is one column too wide, and loses it.
        art = picture(card, look, min(PICTURE_WIDTH * scale, inner), PICTURE_HEIGHT * scale)
    elif card and height - len(words) >= ICON_HEIGHT:
        art = picture(card, look, ICON_WIDTH, ICON_HEIGHT)
    body = [list(Segment.apply_style(centre(row, inner), look["night"])) for row in art]
    # Most cards come out one height, so that the frame stands still from card to card.
    lines = min(height - len(body), 7 if inner > 24 else 6)
    meaning = wrap([look.span(card_meaning(card), "mystic")], room) if card else []
    if meaning and len(meaning) + len(words) <= lines:
        words = [*meaning, [], *words] if len(meaning) + len(words) < lines else meaning + words
    spare = max(lines - len(words), 0) if card else 0
    words = [[]] * (spare // 2) + words + [[]] * (spare - spare // 2)
    body += [centre(row, inner) for row in words]
    return body[:height]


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
