"""The board editor's panels: the marks to choose from, and how the board plays."""

from collections import Counter
from itertools import zip_longest
from math import ceil

from rich.segment import Segment

from engine import CLASSIC, HouseRules
from engine.board import FIRST_TILE, LAST_TILE, MAX_FOOTSTEP
from engine.cards import CARD_AT
from fool_tui.analysis.batch import Plan
from fool_tui.analysis.editing import Design, Mark
from fool_tui.analysis.tally import Tally
from fool_tui.ui.board.card import draw_card
from fool_tui.ui.replay.chart import chart
from fool_tui.ui.theme.rows import Row, centre, clickable, fit, shorten, width_of, wrap
from fool_tui.ui.theme.sizes import is_narrow
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.rules import MOVE_NAMES
from fool_tui.words.tiles import numeral, tile_effect, tile_title

_OTHER_MARKS: list[tuple[Mark, str, str, str]] = [
    ("forward", "f", "arrow ahead", "good"),
    ("backward", "b", "arrow back", "bad"),
    (None, "x", "plain tile", "dim"),
]
_PER_ROW = 4
_HINT = "Move with ←↑↓→ and press a mark's key, or click a mark and then a tile."
# A seat is called favoured only when it is surely further than this above its share.
_TOLERANCE = 0.005


class MarksView(Painted):
    """The board's name, and the marks; a click on a tile puts the `chosen` one there."""

    DEFAULT_CSS = "MarksView { height: 11; padding-left: 1; }"

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design = design
        self.chosen: Mark = 3

    def paint(self, width: int, height: int) -> list[Row]:
        look, design = self.look, self.design
        status = [look.span(" unsaved ", "dim")] if design.unsaved else []
        name = shorten(design.board.name, width - width_of(status))
        if is_narrow(self.app.size):
            return self._in_two_lines([look.span(name, "accent"), *status])
        rows = [[], [look.span(name, "accent"), *status], []]
        rows.append([look.span("1-9 + -", "accent"), look.span(" footsteps", "dim")])
        for first in range(1, MAX_FOOTSTEP + 1, _PER_ROW):
            rows.append([])
            for steps in range(first, first + _PER_ROW):
                self._add(rows, steps, f"+{steps:<2}", "good")
        for mark, key, label, role in _OTHER_MARKS:
            rows.append([look.span(f"{key} ", "accent")])
            self._add(rows, mark, f" {label:<15}", role)
        return rows

    def _in_two_lines(self, heading: Row) -> list[Row]:
        """Only one footstep is on show: the chosen one."""
        rows = [heading, []]
        steps = self.chosen if isinstance(self.chosen, int) else 3
        self._add(rows, steps, f"1-9 +{steps}", "good")
        for mark, key, label, role in _OTHER_MARKS:
            self._add(rows, mark, f"{key} {label.removeprefix('arrow ').split()[0]}", role)
        return rows

    def _add(self, rows: list[Row], mark: Mark, label: str, role: str) -> None:
        chosen = mark == self.chosen
        pointer = self.look.span("►" if chosen else " ", "accent")
        name = self.look.span(f"{label} ", "button" if chosen else role)
        rows[-1] += clickable([pointer, name], f"choose({mark!r})")


class TileView(Painted):
    DEFAULT_CSS = "TileView { height: 1fr; }"
    board, tile = CLASSIC, FIRST_TILE

    def paint(self, width: int, height: int) -> list[Row]:
        board, tile, card = self.board, self.tile, CARD_AT.get(self.tile)
        title = f"{numeral(card)} {card.name}" if card else tile_title(board, tile)
        text = tile_effect(board, HouseRules(), tile)
        if tile < (end := tile + board.footsteps.get(tile, 0)) <= LAST_TILE:
            what = f", {tile_title(board, end)}" if end in board.special else ""
            text += f" Going out, that is {end}{what}."
        if is_narrow(self.app.size):
            heading = self.look.span(f"{tile} {tile_title(board, tile)}: ", "accent")
            return wrap([heading, Segment(text)], width)
        foot = [self.look.span(f" tile {tile} ")]
        rows = draw_card(self.look, card, title, text, foot, "mystic", width, height)
        hint = [centre(row, width) for row in wrap([self.look.span(_HINT, "dim")], width - 2)]
        return [*rows, [], *hint] if len(rows) + len(hint) < height else rows


class TrialView(Painted):
    """Length on the left, fairness on the right. An earlier board's figures are dimmed."""

    DEFAULT_CSS = "TrialView { height: 1fr; padding: 0 1; }"
    plan, tally = Plan((), 0), Tally()
    stale, done = True, False

    def paint(self, width: int, height: int) -> list[Row]:
        if not self.tally.games:
            return [[], [self.look.span("Playing some games on this board…", "dim")]]
        top = 1 if height > 7 else 0
        half = width // 2 - 1
        left = self._length(max(half - 1, 1), min(height - top, 18))
        right = self._fairness(width - half - 2)
        rows = [fit(a or [], half + 2) + (b or []) for a, b in zip_longest(left, right)]
        if height < 3:
            rows, top = [[*left[0], Segment(", "), *left[1]], right[0]], 0
        if self.stale:
            rows = [[self.look.span(part.text, "road") for part in row] for row in rows]
        return [[], *rows] if top else rows

    def _length(self, width: int, height: int) -> list[Row]:
        look, tally = self.look, self.tally
        length = f"{'over ' if tally.stopped else ''}{tally.mean_turns:,.0f} turns"
        note = look.span(f"{tally.games:,} games of {len(self.plan.strategies)}", "dim")
        if self.stale:
            note = look.span("before the change…")
        elif tally.stopped:
            note = look.span(f"{tally.stopped:,} of {tally.games:,} never ended", "bad")
        longest = tally.turns_within(0.99)
        # A band is so many turns, and with few of them to show it takes several columns.
        band, wide = ceil((longest + 1) / width), max(width // (longest + 1), 1)
        bands: Counter[int] = Counter()
        for turns, games in tally.lengths.items():
            bands[turns // band] += games
        shares = (bands[x // wide] / max(bands.values()) for x in range(width))
        bars = [("mystic", share) if share else None for share in shares]
        rule = look.span(" r ", "accent"), look.span(MOVE_NAMES[self.plan.rules.move], "dim")
        title = [look.span("Length ", "accent"), Segment(length), *rule]
        scale = [look.span(f"0{width // wide * band:>{width - 1},}", "dim")]
        return [title, [note], *chart(look, bars, max(height - 3, 1)), scale]

    def _fairness(self, width: int) -> list[Row]:
        look, tally = self.look, self.tally
        if not tally.finished:
            return [[look.span("Fairness ", "accent"), look.span("nobody wins", "bad")]]
        shares = [tally.seat_share(seat) for seat in range(len(self.plan.strategies))]
        best = max(shares)
        verdict = look.span("looks even", "good")
        if not self.done:  # among many early looks, one would find a favourite by chance
            verdict = look.span("counting…", "dim")
        elif best.low > 1 / len(shares) + _TOLERANCE:
            verdict = look.span(f"favours seat {shares.index(best) + 1}", "bad")
        rows = [[look.span("Fairness ", "accent"), verdict]]
        for seat, share in enumerate(shares):
            bar = look.span("━" * round(share.value / best.value * (width - 13)), f"name{seat}")
            label = look.span(f"Seat {seat + 1} ", "dim")
            rows.append([label, Segment(f"{share.value:>5.1%} "), bar])
        return rows
