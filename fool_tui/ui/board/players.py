"""Who is playing, where they are, and what they are owed."""

from collections.abc import Mapping, Sequence

from rich.segment import Segment
from textual.geometry import Size

from engine import State
from engine.standings import FULL_JOURNEY, progress
from fool_tui.ui.theme.glyphs import SHIELD
from fool_tui.ui.theme.rows import Row, shorten, spread, width_of
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.claims import claim_words


class PlayersView(Painted):
    DEFAULT_CSS = "PlayersView { height: auto; }"

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.tags: Mapping[int, str] = {}  # such as "bot" or "away"
        self.chances: Sequence[float] | None = None

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        count = len(self.state.pawns)
        if viewport.height >= 48:
            return 3 * count + 1
        return 2 * count + 1 if count <= 3 or viewport.height >= 30 else count * (count < 5) + count

    def paint(self, width: int, height: int) -> list[Row]:
        count = len(self.state.pawns)
        each, top = divmod(height, count)
        rows: list[Row] = [[]] * top
        for seat in range(count):
            if each == 1:
                rows.append(self._headline(seat, width, self._squeezed(seat)))
            else:
                rows += [self._headline(seat, width, []), self._details(seat, width), []][:each]
        return rows

    def _headline(self, seat: int, width: int, extra: Row) -> Row:
        look, state = self.look, self.state
        player, pawn = state.setup.players[seat], state.pawns[seat]
        on_turn = seat == (state.turn if state.winner is None else state.winner)
        facing = look.span("«", "accent") if pawn.homeward else look.span("»", "dim")
        right = [*extra, look.span(f" {pawn.tile:>2}"), facing]
        left = [look.span("►" if on_turn else " ", "accent"), look.token(seat, player)]
        tag = self.tags.get(seat, "")
        room = width - width_of(left) - width_of(right) - 1
        # A long name pushes out "bot", but never the news that someone is away.
        name = shorten(player.name, room - (len(tag) + 1 if tag == "away" else 0))
        left.append(look.span(f" {name}", f"name{seat}"))
        if tag and width_of(left) + len(tag) < width - width_of(right):
            left.append(look.span(f" {tag}", "bad" if tag == "away" else "dim"))
        return spread(left, right, width)

    def _squeezed(self, seat: int) -> Row:
        pawn, look = self.state.pawns[seat], self.look
        row = [look.span(f" {SHIELD}", "good")] if pawn.shield else []
        if pawn.owed:
            label = claim_words(pawn.owed).label.removeprefix("may ")
            row.append(look.span(f" {label}", "mystic"))
        elif self.chances:
            row.append(self._chance(self.chances[seat]))
        return row

    def _details(self, seat: int, width: int) -> Row:
        pawn, look = self.state.pawns[seat], self.look
        notes = [look.span(f" {claim_words(pawn.owed).label}", "mystic")] if pawn.owed else []
        if pawn.homeward and not (pawn.owed and width < 30):
            notes.append(look.span(" homeward" if width >= 30 else " home", "accent"))
        if pawn.shield:
            word = " shield" if width_of(notes) + 20 < width else ""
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
            look.span(bar[:done], f"name{seat}"),
            look.span(bar[done:], "road"),
        ]
        return spread(left, notes, width)

    def _chance(self, chance: float) -> Segment:
        about = "≈" if self.state.winner is None else ""
        return self.look.span(f"{about}{chance:.0%}".rjust(5))
