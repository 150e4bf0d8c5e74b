"""A finished game's spread of cards. It covers only the board, so the chat stays in view."""

from random import Random

from fool_tui.analysis.ending import Ending, ending_of
from fool_tui.table.tasks import in_thread
from fool_tui.table.views import GameView
from fool_tui.ui.board.card import framed
from fool_tui.ui.theme.look import NAME_ROLES, card_role, name_role
from fool_tui.ui.theme.pictures import ICON_HEIGHT, PICTURE_HEIGHT, PICTURE_WIDTH, picture
from fool_tui.ui.theme.rows import Row, centre, clickable, fit, joined, shorten, width_of, wrap
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.spread import Drawn
from fool_tui.words.tiles import card_meaning, numeral, short_name

_TWINKLES = 8
_NAME = 12
_WIDEST_TEXT = 104


class EndingView(Painted):
    def __init__(self, game: GameView) -> None:
        super().__init__()
        self._recording, self._seats = game.recording.snapshot(), game.claimed
        self._setup, self._twinkle = self._recording.header.setup, 0
        self.ending = Ending()  # until it has been worked out

    def on_mount(self) -> None:
        beat = self.app.pace.beat
        if beat and self._recording.result.credited and not self.app.congested():
            self.set_interval(beat / 2, self._sparkle, repeat=_TWINKLES)
        self.run_worker(self._read_the_cards())

    async def _read_the_cards(self) -> None:
        self.ending = await in_thread(ending_of, self._recording, self._seats)
        self.redraw()

    def _sparkle(self) -> None:
        self._twinkle += 1
        self.redraw()

    def paint(self, width: int, height: int) -> list[Row]:
        """The words come first, and the pictures are as large as they leave room for."""
        look, cards, inner = self.look, self.ending.cards, min(width - 1, _WIDEST_TEXT)
        share = [
            row for line in self.ending.share for row in wrap([look.span(line, "good")], inner)
        ]
        told = [self._told(drawn, inner) for drawn in cards]
        room = height - 1 - len(share) - sum(map(len, told))
        column = min(width // 3, 2 * PICTURE_WIDTH + 6)
        faces = [_leading_to(drawn, self._card(drawn, column, room)) for drawn in cards]
        pictures = [joined(line, "") for line in zip(*faces, strict=True)]
        gap: list[Row] = [[]] if room - len(pictures) > len(cards) + 2 else []
        rows = [*gap, self._title(width), *share, *gap, *pictures]
        for drawn, lines in zip(cards, told, strict=True):
            rows += gap + _leading_to(drawn, lines)
        return [centre(row, width) for row in rows]

    def _title(self, width: int) -> Row:
        look, rng, result = self.look, Random(self._twinkle), self._recording.result
        if result.winning_seat is None or not result.credited:
            return [look.span(result.headline, "accent")]
        name = self._setup.names[result.winning_seat]
        before, after = " The journey ends: ", f"{result.ending.removeprefix(name)}! "
        if len(before + name + after) > width:
            before, name = " ", shorten(name, width - len(after) - 1)
        named = look.span(name, name_role(self._setup, result.winning_seat))
        title = [look.span(before, "accent"), named, look.span(after, "accent")]

        def confetti() -> Row:
            sparks = rng.choices(("✦  ", " ✦ ", " · ", "  ·"), k=(width - width_of(title)) // 6)
            return [look.span(spark, f"name{rng.randrange(5)}") for spark in sparks]

        return [*confetti(), *title, *confetti()]

    def _card(self, drawn: Drawn, width: int, height: int) -> list[Row]:
        look, card = self.look, drawn.card
        if height - 2 < ICON_HEIGHT:
            return []
        scale = max(min((width - 2) // PICTURE_WIDTH, (height - 2) // PICTURE_HEIGHT, 2), 1)
        inner = min(scale * PICTURE_WIDTH, width - 2)
        lines = scale * PICTURE_HEIGHT if height - 2 >= PICTURE_HEIGHT else ICON_HEIGHT
        art = picture(card, look, inner, lines)
        heading, foot = (f" {words} " for words in (numeral(card), short_name(card)))
        frame = NAME_ROLES[card_role(card)]
        return framed(
            look, [look.span(heading, "dim")], art, [look.span(foot, frame)], frame, inner, width
        )

    def _told(self, drawn: Drawn, width: int) -> list[Row]:
        """What the card did and, on a wide screen, what it means."""
        look = self.look
        rows = wrap(look.sentence(drawn.sentence, self._setup, "page", _NAME), width - 1)
        if width == _WIDEST_TEXT:
            rows.insert(0, [look.span(f"{drawn.card.name}. {card_meaning(drawn.card)}", "mystic")])
        bar = look.span("▌", NAME_ROLES[card_role(drawn.card)])
        return [fit([bar, *each], width) for each in rows]


def _leading_to(drawn: Drawn, rows: list[Row]) -> list[Row]:
    return [clickable(row, f"look_back({drawn.number})") for row in rows]
