"""Who is playing, where they are, and what they are owed."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Size

from engine import Player, State
from engine.board import HOME_TILE
from engine.standings import FULL_JOURNEY, progress
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS, SHIELD
from fool_tui.ui.theme.look import Look, name_role
from fool_tui.ui.theme.rows import Row, fit, shorten, spread, width_of
from fool_tui.ui.theme.sizes import FULL_HEIGHT, is_narrow
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.colours import colours_of
from fool_tui.words.ending import goal
from fool_tui.words.phrases import scores
from fool_tui.words.tiles import CARD_WORDS

_NARROWEST = 16  # columns for one player of a narrow screen's strip
_SHORTEST_NAME = 6


class PlayersView(Painted):
    """A column beside the board, or on a narrow screen a strip above it."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.tags: Mapping[int, str] = {}  # such as "bot" or "away"
        self.ended = False  # if so, it is nobody's turn
        self.chances: Sequence[float] | None = None
        self.series: tuple[int, Mapping[str, int]] | None = None  # the game's number, and the score

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        count = len(self.state.pawns)
        if is_narrow(viewport):
            rows = min(-(-count // max(width // _NARROWEST, 1)), 2 + (viewport.height >= 30))
            return rows + bool(self.series)
        if viewport.height >= 48:
            return 3 * count + 1
        if count <= 2 or (count == 3 and viewport.height >= FULL_HEIGHT) or viewport.height >= 30:
            return 2 * count + 1
        return count + 1

    def paint(self, width: int, height: int) -> list[Row]:
        count = len(self.state.pawns)
        if is_narrow(self.app.size):
            score = self._score(width)[: height - 1]
            return score + self._strip(width, height - len(score))
        each, top = divmod(height, count)
        rows = [*self._score(width), *[[]] * top][:top]
        for seat in range(count):
            if each == 1:
                rows.append(self._headline(seat, width, squeezed=True))
            else:
                rows += [self._headline(seat, width), self._details(seat, width), []][:each]
        return rows

    def _score(self, width: int) -> list[Row]:
        if not self.series:
            return []
        (number, score), players = self.series, self.state.setup.players
        row = score_row(self.look, f"Game {number}:", players, score, width - 1)
        return [[Segment(" "), *row]]

    def _strip(self, width: int, height: int) -> list[Row]:
        count = len(self.state.pawns)
        across = -(-count // height)
        rows: list[Row] = [[] for _ in range(height)]
        for seat in range(count):
            rows[seat // across] += self._headline(seat, width // across, squeezed=True)
        return rows

    def _headline(self, seat: int, width: int, squeezed: bool = False) -> Row:
        look, state = self.look, self.state
        player, pawn = state.setup.players[seat], state.pawns[seat]
        on_turn = seat == (state.turn if state.winner is None and not self.ended else state.winner)
        tag = self.tags.get(seat, "")
        if tag == "resigned" and (squeezed or width < _NARROWEST):
            tag = "out"
        # A long name pushes out "bot", but never the news that someone has gone.
        news = [look.span(f" {tag}", "bad")] if tag not in ("", "bot") else []
        colour = colours_of(state.setup.players)[seat]
        left = [look.span("►" if on_turn else " ", "accent"), look.token(player, colour)]
        tile = [look.span(f" {pawn.tile:>2} ", "accent" if pawn.homeward else None)]
        notes = self._squeezed(seat) if squeezed else []

        def room() -> int:
            return width - width_of([*left, *news, *notes, *tile]) - 1

        least = min(cell_len(player.name), _SHORTEST_NAME)
        if width < _NARROWEST:
            left[1] = look.span(PAWN_GLYPHS[player.pawn], f"pawn{colour}")
        # What a pawn is owed is told nowhere else, so for that a name gives way.
        while notes and room() < (2 if pawn.owed else least):
            notes.pop(0)
        name = look.span(f" {shorten(player.name, room())}", f"name{colour}")
        if tag == "bot" and name.cell_length + len(tag) <= room():
            news = [look.span(" bot", "dim")]
        if is_narrow(self.app.size):  # side by side, a far tile would read as the next player's
            return fit([*left, name, *news, *notes, *tile], width)
        return spread([*left, name, *news], [*notes, *tile], width)

    def _squeezed(self, seat: int) -> Row:
        """The shield, and the one thing that matters most."""
        pawn, look = self.state.pawns[seat], self.look
        row = [look.span(f" {SHIELD}", "good")] if pawn.shield else []
        if pawn.owed:
            label = CARD_WORDS[pawn.owed].owed_label.removeprefix("may ")
            row.append(look.span(f" {label}", "mystic"))
        elif self.chances:
            row.append(self._chance(self.chances[seat]))
        elif pawn.homeward:
            row.append(look.span(f" {goal(self.state, seat)} ·", "accent"))
        elif pawn.tile >= HOME_TILE:
            row.append(look.span(" outward ·", "dim"))
        return row

    def _details(self, seat: int, width: int) -> Row:
        pawn, look = self.state.pawns[seat], self.look
        width -= 1
        notes = [look.span(f" {CARD_WORDS[pawn.owed].owed_label}", "mystic")] if pawn.owed else []
        if (aim := goal(self.state, seat)) and not (pawn.owed and width < 30):
            notes.append(look.span(f" {aim}", "accent" if pawn.homeward else "dim"))
        if pawn.shield:
            word = " shield" if width_of(notes) + 19 < width else ""
            notes.append(look.span(f" {SHIELD}{word}", "good"))
        share = progress(pawn) / FULL_JOURNEY
        if self.chances:
            share = self.chances[seat]
            notes.append(self._chance(share))
        # The bar keeps one scale, so that players compare; the notes cover its far end.
        length = width - 5 - (5 if self.chances else 0)
        done = round(share * length)
        bar = ("━" * done + "·" * (length - done))[: max(width - 5 - width_of(notes), 0)]
        left = [
            Segment(" " * 5),
            look.span(bar[:done], name_role(self.state.setup, seat)),
            look.span(bar[done:], "road"),
        ]
        return spread(left, notes, width)

    def _chance(self, chance: float) -> Segment:
        about = "≈" if self.state.winner is None else ""
        return self.look.span(f"{about}{chance:.0%}".rjust(5))


def score_row(
    look: Look, label: str, players: Sequence[Player | None], score: Mapping[str, int], width: int
) -> Row:
    """Names and wins in seat order or, where those don't fit, the wins in each one's colour."""
    wins = {player.name: score.get(player.name, 0) for player in players if player}

    def row(between: str, words: Mapping[str, object]) -> Row:
        parts = [look.span(f"{label} ", "dim")]
        for player, colour in zip(players, colours_of(players), strict=True):
            if player:
                text = str(words[player.name])
                parts += [look.span(text, f"name{colour}"), look.span(between, "dim")]
        return parts[:-1]

    in_full = row(", ", scores(wins))
    return in_full if width_of(in_full) <= width else row("–", wins)
