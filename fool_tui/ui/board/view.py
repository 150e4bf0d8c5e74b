"""The board, with its pawns, the tiles on offer, and a pointer for asking about tiles."""

from collections.abc import Callable, Mapping, Sequence

from rich.segment import Segment
from textual import events
from textual.geometry import Offset, Size

from engine import CLASSIC, Board
from engine.board import FIRST_TILE, LAST_TILE
from engine.refusals import SIDES
from fool_tui.ui.board.grid import Grid
from fool_tui.ui.board.overlay import Notes, Overlay
from fool_tui.ui.board.road import road_for
from fool_tui.ui.board.scene import OptionTile, Scene
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.look import name_role
from fool_tui.ui.theme.rows import Row, fit
from fool_tui.ui.widgets.painted import Painted

_LEAST_BELOW = 8  # lines of the screen for the log, the prompt and the keys


class BoardView(Painted):
    """Where the whole board doesn't fit, it shows the part with the pointer or the pawn in play."""

    DEFAULT_CSS = "BoardView { height: auto; }"

    def __init__(self, board: Board = CLASSIC, action: str = "") -> None:
        super().__init__()
        self.board = board
        self._action = action  # the screen's, for a click on any tile, which is then pointed at
        self.pointed: int | None = None
        # Called when the pointer moves. After a message, they would need a frame of their own.
        self.followers: list[Callable[[], None]] = []
        self.offers: Sequence[OptionTile] = ()
        self.watched: int | None = None  # a seat to keep in view, in place of the one in play
        self.squeezed = 0  # lines that are lent out for now; the board scrolls, and keeps its shape
        self._scene: Scene | None = None
        self._notes: Notes = {}
        self._hovered: int | None = None
        self._top = 0  # the first of the board's lines that is in view
        self._followed: object = None  # what `_top` was last moved for

    @property
    def grid(self) -> Grid:
        return Grid.within(self.size.width, self.size.height + self.squeezed)

    def show(self, scene: Scene, reach: Mapping[int, float], offers: Sequence[OptionTile]) -> None:
        """A game's pawns, the trail of the moves just made, and where the next may lead."""
        self._scene, self.offers = scene, offers
        notes = {tile: (f"{chance:.0%}", "dim") for tile, chance in reach.items()}
        self.show_board(scene.state.setup.board, notes)

    def show_board(self, board: Board, notes: Notes) -> None:
        self.board, self._notes = board, notes
        self.redraw()

    def point(self, tile: int | None, alone: bool = False) -> None:
        """If it moves `alone`, the followers are left for the next scene to bring up to date."""
        if tile != self.pointed:
            self.pointed = tile
            self.redraw()
            for follow in () if alone else self.followers:
                follow()

    def move_pointer(self, right: int, down: int) -> None:
        """The first press shows the pointer at the pawn in play; later ones move it."""
        if self.pointed is None:
            state = self._scene.state if self._scene else None
            self.point(state.pawns[state.turn].tile if state else FIRST_TILE)
            return
        grid = self.grid
        column, row = grid.place(self.pointed)
        self.point(grid.tile_in(column + right, row + down) or self.pointed)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        grid = Grid.within(width, min(viewport.height - _LEAST_BELOW, container.height))
        if not grid.pictured:
            return grid.rows * min(grid.height, 3)
        # A line between one row's pictures and the next is only for a screen that can spare it.
        spare = container.height - grid.lines > _LEAST_BELOW // 2
        return grid.rows * min(grid.height, grid.picture_height + (2 if spare else 1))

    def paint(self, width: int, height: int) -> list[Row]:
        grid, look = Grid.within(width, height + self.squeezed), self.look
        self._follow(grid, height)
        overlay = Overlay(road_for(self.board, look, grid), look, grid)
        overlay.notes(self._notes)
        if self._scene:
            overlay.game(self._scene, self.offers)
        if self.pointed:
            overlay.light(self.pointed, "pointed")
        rows = overlay.canvas.rows()[self._top : self._top + height]
        if grid.lines > height and width > grid.right + 1:
            rail = self._rail(grid, height)
            return [[*fit(row, width - 1), mark] for row, mark in zip(rows, rail, strict=True)]
        return rows

    def effect_at(self, offset: Offset) -> str:
        digits = self._digits_on(tile := self._tile_at(offset))
        return f"digit({digits[0]})" if len(digits) == 1 else self._action if tile else ""

    def on_mouse_move(self, event: events.MouseMove) -> None:
        # Only a move to another tile counts, so that a resting mouse doesn't fight the keys.
        if (tile := self._tile_at(event.get_content_offset_capture(self))) != self._hovered:
            self._hovered = tile
            self.point(tile)

    def on_leave(self) -> None:
        if self._hovered is not None:
            self._hovered = None
            self.point(None)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if not (tile := self._tile_at(event.get_content_offset_capture(self))):
            return
        self._hovered = tile
        self.point(tile)
        if len(digits := self._digits_on(tile)) > 1:
            self.notify(f"Several pawns stand there: press {' or '.join(digits)}.")

    def wheel(self, way: int) -> None:
        self._top += way * self.grid.height
        self.redraw()

    def _tile_at(self, offset: Offset) -> int | None:
        return self.grid.tile_at(offset.x, offset.y + self._top)

    def _digits_on(self, tile: int | None) -> list[str]:
        """Two moves to one tile are the same move, but two players on one tile are not."""
        offers = [offer for offer in self.offers if offer.tile == tile]
        return [str(one.digit) for one in offers if one is offers[0] or one.seat is not None]

    def _follow(self, grid: Grid, height: int) -> None:
        """Scroll just enough to show what matters. Later `tiles` outrank earlier ones."""
        tiles = []
        if self.pointed:
            # The mouse is on a tile in view, and the board mustn't slide from under it.
            tiles = [] if self.pointed == self._hovered else [self.pointed]
        elif self._scene:
            state = self._scene.state
            seat = state.turn if self.watched is None else self.watched
            here = state.pawns[seat if state.winner is None else state.winner].tile
            ahead = min(here + 2 * SIDES, LAST_TILE)
            offered = [offer.tile for offer in self.offers]
            around = [max(here - SIDES, FIRST_TILE), ahead] if self._scene.told is None else []
            tiles = [*around, *offered, here]
        if (wanted := (tiles, grid, height)) != self._followed:
            self._followed = wanted
            for y in map(grid.y, tiles):
                self._top = min(max(self._top, y + grid.height - height), y)
        self._top = max(min(self._top, grid.lines - height), 0)

    def _rail(self, grid: Grid, height: int) -> list[Segment]:
        """A scroll bar for the whole board, with every pawn on it."""
        look, lines = self.look, grid.lines
        in_view = range(self._top * height // lines, -(-(self._top + height) * height // lines))
        rail = [look.span("┃" if y in in_view else "·", "road") for y in range(height)]
        if self._scene:
            state, free = self._scene.state, set(range(height))
            for seat in sorted(range(len(state.pawns)), key=lambda seat: -state.pawns[seat].tile):
                wanted = (grid.y(state.pawns[seat].tile) + 1) * height // lines
                y = min(free, key=lambda y: (abs(y - wanted), -y), default=wanted)
                free.discard(y)
                glyph = PAWN_GLYPHS[state.setup.players[seat].pawn]
                rail[y] = look.span(glyph, name_role(state.setup, seat))
        return rail
