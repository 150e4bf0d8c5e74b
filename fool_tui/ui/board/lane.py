"""The line above each row of tiles, which pawns, the cards' names and chances have to share."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from engine.board import FIRST_TILE, HOME_TILE, LAST_TILE
from engine.cards import CARD_AT
from fool_tui.ui.board.grid import Grid
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row
from fool_tui.words.tiles import short_name

Text = tuple[str, str]  # a few characters, and their role

_SIGNS = (f"{LAST_TILE} first, then {HOME_TILE}", f"{LAST_TILE}, then {HOME_TILE}")
_NUDGE = 2  # columns that a name may move aside for another


class Above(NamedTuple):
    """What stands above one tile. Where room runs out, the later fields give way."""

    tile: int
    chips: tuple[Text, ...] = ()  # pawns, and the digits of options
    note: Text | None = None
    chance: str = ""  # comes after the card's name
    trace: Text | None = None


@lru_cache(1024)
def lane(look: Look, grid: Grid, row: int, things: tuple[Above, ...]) -> Row:
    line, tiles = _Lane(grid), grid.tiles_in(row)
    if tiles[-1] < LAST_TILE:
        line.put(grid.left if grid.place(tiles[-1])[0] == 0 else grid.right, "│", "road")
    line.stand([thing for thing in things if thing.chips])
    for thing in things:
        if thing.note:
            line.note(thing.tile, *thing.note)
    named = [] if grid.names_fit else [tile for tile in tiles if tile in CARD_AT]
    chances = {thing.tile: thing.chance for thing in things if thing.chance}
    for tile in sorted(named, key=lambda tile: tile in line.crowds):
        line.name(tile, short_name(CARD_AT[tile]), "mystic")
    for tile in named:
        if tile in chances and line.lengthen(tile, f" {chances[tile]}"):
            del chances[tile]
    for tile, chance in chances.items():
        line.note(tile, chance, "good")
    if HOME_TILE + 2 in tiles:
        line.sign()
    if FIRST_TILE in tiles and grid.height == 2 and FIRST_TILE not in line.crowds:
        line.name(FIRST_TILE, "Start", "dim")
    for thing in things:
        if thing.trace:
            line.note(thing.tile, *thing.trace)
    return line.row(look)


class _Lane:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._text = " " * (grid.right + 1)
        self._roles: list[str | None] = [None] * len(self._text)
        self.crowds: dict[int, tuple[int, int]] = {}  # where each tile's chips start and end
        self._names: dict[int, tuple[int, str, str]] = {}

    def put(self, x: int, text: str, role: str | None) -> None:
        end = x + len(text)
        self._text = f"{self._text[:x]}{text}{self._text[end:]}"
        self._roles[x:end] = [role] * len(text)

    def row(self, look: Look) -> Row:
        row, x = [], 0
        for role, run in groupby(self._roles):
            row.append(look.span(self._text[x : (x := x + len(list(run)))], role))
        return row

    def stand(self, things: list[Above]) -> None:
        """Put the chips on their tiles. A crowd wider than its tile pushes the next one along."""
        grid = self.grid
        crowds = []
        end = grid.left + 1
        for thing in sorted(things, key=lambda thing: grid.x(thing.tile)):
            size = min(3, max(grid.face // len(thing.chips), 1))
            chips = [(_sized(text, size), role) for text, role in thing.chips]
            length = sum(len(text) for text, _ in chips)
            start = max(self._centred(thing.tile, length), end)
            end = start + length
            crowds.append((thing.tile, start, length, chips))
        limit = grid.right
        for tile, start, length, chips in reversed(crowds):
            x = limit = max(min(start, limit - length), 0)
            self.crowds[tile] = x, x + length
            for text, role in chips:
                self.put(x, text, role)
                x += len(text)

    def note(self, tile: int, text: str, role: str) -> None:
        grid = self.grid
        flush = grid.x(tile) + grid.face - len(text)
        self._first_fit((self._centred(tile, len(text)), flush, grid.x(tile)), text, role)

    def name(self, tile: int, text: str, role: str) -> bool:
        x = self._first_fit(self._places(tile, len(text)), text, role)
        if x is not None:
            self._names[tile] = x, text, role
        return x is not None

    def lengthen(self, tile: int, more: str) -> bool:
        """Add to a tile's name, if there is room."""
        if tile not in self._names:
            return False
        x, text, role = self._names[tile]
        self.put(x, " " * len(text), None)
        if not (done := self.name(tile, text + more, role)):
            self.put(x, text, role)
        return done

    def sign(self) -> None:
        """Say how the race ends, as near the last tiles as there is room."""
        for text in _SIGNS:
            wanted = self._centred(HOME_TILE + 2, len(text))
            # Anywhere on the far side of the World, which has its own name.
            world = self.grid.x(HOME_TILE)
            beyond = range(world) if self.grid.x(HOME_TILE + 2) < world else range(world, 999)
            places = sorted(beyond[: self.grid.right], key=lambda x: abs(x - wanted))
            if self._first_fit(places, text, "accent") is not None:
                return

    def _places(self, tile: int, length: int) -> Iterator[int]:
        """Over the tile, or else next to whatever stands on it."""
        if tile in self.crowds:
            start, end = self.crowds[tile]
            yield from (end, start - length)
            return
        centred, x = self._centred(tile, length), self.grid.x(tile)
        yield centred
        for nudge in range(1, length):
            for start in (centred + nudge, centred - nudge):
                if start <= x + _NUDGE and start + length >= x + self.grid.face - _NUDGE:
                    yield start

    def _centred(self, tile: int, length: int) -> int:
        grid = self.grid
        x = grid.x(tile) + (grid.face - length + 1) // 2
        return max(grid.left + 1, min(x, grid.right - length))

    def _first_fit(self, places: Iterable[int], text: str, role: str) -> int | None:
        for x in places:
            end = x + len(text)
            clear = self.grid.left < x and end <= self.grid.right and not any(self._roles[x:end])
            if clear and self._is_apart(x - 1) and self._is_apart(end):
                self.put(x, text, role)
                return x
        return None

    def _is_apart(self, x: int) -> bool:
        """Words may touch a chip or the road, but not other words."""
        char, role = self._text[x], self._roles[x]
        return char == " " or role == "road" or any(a <= x < b for a, b in self.crowds.values())


def _sized(text: str, size: int) -> str:
    """A chip's padding goes first, then a pawn's arrow; an option's note always stays."""
    if len(text) == 3 and size < 3:
        return text[1].ljust(size)
    return text
