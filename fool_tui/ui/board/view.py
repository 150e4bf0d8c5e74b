"""The board, with its pawns and a pointer for asking about tiles."""

from collections.abc import Mapping
from dataclasses import dataclass

from textual import events
from textual.geometry import Size
from textual.message import Message

from engine import CLASSIC, Board
from engine.board import FIRST_TILE
from fool_tui.ui.board.road import Grid, lane, stretch, tiles_in
from fool_tui.ui.board.scene import Scene
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.rows import Row
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.path import COLUMNS, ROWS, TILE_AT, place

Notes = Mapping[int, tuple[str, str]]  # a few characters and their role, above each of some tiles


class BoardView(Painted):
    DEFAULT_CSS = "BoardView { height: auto; }"

    @dataclass
    class Pointed(Message):
        tile: int | None

    @dataclass
    class Clicked(Message):
        tile: int

    def __init__(self, board: Board = CLASSIC) -> None:
        super().__init__()
        self.board = board
        self.pointed: int | None = None
        self._pawns: dict[int, list[tuple[str, str]]] = {}
        self._notes: Notes = {}
        self._lit: set[int] = set()
        self._hovered: int | None = None

    def show(self, scene: Scene, notes: Notes | None = None) -> None:
        """A game's pawns, and the trail of the moves just made."""
        setup = scene.state.setup
        self._pawns = {}
        for seat, (pawn, player) in enumerate(zip(scene.state.pawns, setup.players, strict=True)):
            self._pawns.setdefault(pawn.tile, []).append((PAWN_GLYPHS[player.pawn], f"pawn{seat}"))
        self._lit = {
            tile for move in scene.moves if move.steps for tile in (move.start, *move.path)
        }
        prints = {move.start: ("·", f"name{move.seat}") for move in scene.moves}
        self.show_board(setup.board, prints | dict(notes or {}))

    def show_board(self, board: Board, notes: Notes | None = None) -> None:
        self.board, self._notes = board, notes or {}
        self.redraw()

    def point(self, tile: int | None) -> None:
        if tile != self.pointed:
            self.pointed = tile
            self.redraw()
            self.post_message(self.Pointed(tile))

    def move_pointer(self, right: int, down: int, start: int = FIRST_TILE) -> None:
        """The first press shows the pointer at `start`; later ones move it on the screen."""
        if self.pointed is None:
            self.point(start)
        else:
            column, row = place(self.pointed)
            self.point(TILE_AT.get((column + right, row + down), self.pointed))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        # Seven tenths of the screen, in tiles that are never taller than they are wide.
        tallest = (width // COLUMNS + 1) // 2
        return ROWS * max(2, min(viewport.height * 7 // 10 // ROWS, tallest, 6))

    def paint(self, width: int, height: int) -> list[Row]:
        grid, look = Grid.within(width, height), self.look
        steps = self.board.footsteps.items()
        notes = {tile: (f"+{n}", "footstep") for tile, n in steps if not grid.fits_footstep(n)}
        notes.update(self._notes)
        # With few colours, a tile in its pawn's would pass for another kind of tile.
        tinted = self._pawns if look.depth in ("true", "256") else {}
        rows = []
        for row in range(ROWS):
            tiles = tiles_in(row)
            pointed = self.pointed if self.pointed in tiles else None
            lit = frozenset(self._lit.intersection(range(tiles[0] - 1, tiles[-1] + 2)))
            rows.append(lane(look, grid, row, self._pawns, notes))
            crowds = ((tile, tinted[tile]) for tile in tiles if tile in tinted)
            held = frozenset((t, crowd[0][1] if len(crowd) == 1 else "die") for t, crowd in crowds)
            rows += stretch(self.board, look, grid, row, pointed, lit, held)
        return rows

    def on_mouse_move(self, event: events.MouseMove) -> None:
        # Only a move to another tile counts, so that a resting mouse doesn't fight the keys.
        if (tile := self._tile_under(event)) != self._hovered:
            self._hovered = tile
            self.point(tile)

    def on_leave(self) -> None:
        if self._hovered is not None:
            self._hovered = None
            self.point(None)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if tile := self._tile_under(event):
            self.point(tile)
            self.post_message(self.Clicked(tile))

    def _tile_under(self, event: events.MouseEvent) -> int | None:
        return Grid.within(*self.size).tile_at(*event.get_content_offset_capture(self))
