"""The board, with its pawns, the tiles on offer, and a pointer for asking about tiles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from rich.segment import Segment
from textual import events
from textual.geometry import Offset, Size
from textual.message import Message

from engine import CLASSIC, Board, State
from engine.board import FIRST_TILE, HOME_TILE, LAST_TILE
from engine.refusals import SIDES
from fool_tui.ui.board.grid import Grid
from fool_tui.ui.board.lane import Above, Text, lane
from fool_tui.ui.board.offers import Offer
from fool_tui.ui.board.road import road_for
from fool_tui.ui.board.scene import Scene
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.look import name_role, pawn_role
from fool_tui.ui.theme.rows import Row, fit
from fool_tui.ui.widgets.painted import Painted

Notes = Mapping[int, Text]  # above each of some tiles


class BoardView(Painted):
    """Where the whole board doesn't fit, it shows the part with the pointer or the pawn in play."""

    DEFAULT_CSS = "BoardView { height: auto; }"

    @dataclass
    class Clicked(Message):
        tile: int

    @dataclass
    class Chosen(Message):
        """A tile on offer was clicked."""

        digit: int

    def __init__(self, board: Board = CLASSIC) -> None:
        super().__init__()
        self.board = board
        self.pointed: int | None = None
        # Called when the pointer moves. After a message, they would need a frame of their own.
        self.followers: list[Callable[[], None]] = []
        self.offers: Sequence[Offer] = ()
        self.watched: int | None = None  # a seat to keep in view, in place of the one in play
        self._state: State | None = None
        self._notes: Notes = {}
        self._reach: Mapping[int, float] = {}
        self._traces: Notes = {}
        self._lit: set[int] = set()
        self._lanes: dict[int, Row] = {}  # by line; a move of the pointer leaves them as they are
        self._lanes_for: object = None
        self._hovered: int | None = None
        self._top = 0  # the first of the board's lines that is in view
        self._followed: object = None  # what `_top` was last moved for

    @property
    def grid(self) -> Grid:
        return Grid.within(*self.size)

    def show(
        self, scene: Scene, reach: Mapping[int, float] | None = None, offers: Sequence[Offer] = ()
    ) -> None:
        """A game's pawns, the trail of the moves just made, and where the next may lead."""
        self._state, self._reach, self.offers = scene.state, reach or {}, offers
        self._lit = {
            tile for move in scene.moves if move.steps for tile in (move.start, *move.path)
        }
        setup = scene.state.setup
        self._traces = {move.start: ("·", name_role(setup, move.seat)) for move in scene.moves}
        self.show_board(setup.board)

    def show_board(self, board: Board, notes: Notes | None = None) -> None:
        self.board, self._notes, self._lanes_for = board, notes or {}, None
        self.redraw()

    def point(self, tile: int | None, alone: bool = False) -> None:
        """If it moves `alone`, the followers are left for the next scene to bring up to date."""
        if tile != self.pointed:
            self.pointed = tile
            self.redraw()
            for follow in () if alone else self.followers:
                follow()

    def move_pointer(self, right: int, down: int, start: int = FIRST_TILE) -> None:
        """The first press shows the pointer at `start`; later ones move it on the screen."""
        if self.pointed is None:
            self.point(start)
            return
        grid = self.grid
        column, row = grid.place(self.pointed)
        self.point(grid.tile_in(column + right, row + down) or self.pointed)

    def offset_of(self, tile: int) -> tuple[int, int]:
        """Where the tile's face begins within this widget; it may be out of view."""
        return self.grid.x(tile), self.grid.y(tile) + 1 - self._top

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        # Seven tenths of the screen, in tiles that are never taller than they are wide.
        grid = Grid.within(width, 0)
        tallest = min((grid.width + 1) // 2, 6)
        return grid.rows * max(2, min(viewport.height * 7 // 10 // grid.rows, tallest))

    def paint(self, width: int, height: int) -> list[Row]:
        grid, look = Grid.within(width, height), self.look
        self._follow(grid, height)
        chips = self._chips(grid)
        marks = {offer.tile: "offer" for offer in self.offers}
        if self.pointed:
            marks[self.pointed] = "pointed"
        # With few colours, a tile in its pawn's would pass for another kind of tile.
        tinted = chips if look.depth in ("true", "256") else {}
        held = {tile: crowd[0][1] if len(crowd) == 1 else "die" for tile, crowd in tinted.items()}
        rows = road_for(self.board, look, grid).lines(marks, held, self._lit)
        if self._lanes_for != (look, grid):
            self._lanes, self._lanes_for = self._busy_lanes(grid, chips), (look, grid)
        for y, row in self._lanes.items():
            rows[y] = row
        rows = rows[self._top : self._top + height]
        if grid.rows * grid.height > height and width > grid.right + 1:
            rail = self._rail(grid, height)
            return [[*fit(row, width - 1), mark] for row, mark in zip(rows, rail, strict=True)]
        return rows

    def effect_at(self, offset: Offset) -> str:
        tile = self.grid.tile_at(offset.x, offset.y + self._top)
        return next((f"digit({offer.digit})" for offer in self.offers if offer.tile == tile), "")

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
        if not (tile := self._tile_under(event)):
            return
        self._hovered = tile
        self.point(tile)
        self.post_message(self.Clicked(tile))
        offers = [offer for offer in self.offers if offer.tile == tile]
        # Two moves to one tile are the same move, but two players on one tile are not.
        if len(offers) > 1 and offers[0].seat is not None:
            digits = " or ".join(str(offer.digit) for offer in offers)
            self.notify(f"Several pawns stand there: press {digits}.")
        elif offers:
            self.post_message(self.Chosen(offers[0].digit))

    def on_mouse_scroll_up(self) -> None:
        self._top -= self.grid.height
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self._top += self.grid.height
        self.redraw()

    def _tile_under(self, event: events.MouseEvent) -> int | None:
        x, y = event.get_content_offset_capture(self)
        return self.grid.tile_at(x, y + self._top)

    def _chips(self, grid: Grid) -> dict[int, list[Text]]:
        """Each tile's pawns and digits. A player's digit comes just before their pawn."""
        chips: dict[int, list[Text]] = {}

        def add_digits(seat: int | None) -> None:
            for offer in self.offers:
                if offer.seat == seat:
                    text = f"{offer.digit} {offer.note}" if offer.note else f" {offer.digit} "
                    role = "button" if offer.best else "offer"
                    chips.setdefault(offer.tile, []).append((text, role))

        add_digits(None)
        for seat, pawn in enumerate(self._state.pawns if self._state else ()):
            assert self._state
            add_digits(seat)
            glyph = PAWN_GLYPHS[self._state.setup.players[seat].pawn]
            text = f" {glyph} "
            # On the last tiles pawns go both ways, so there each shows its own.
            if pawn.tile >= HOME_TILE and seat != self._state.winner:
                arrow = grid.heading(pawn.tile, -1 if pawn.homeward else 1)
                text = f"{arrow}{glyph} " if arrow == "←" else f" {glyph}{arrow}"
            chips.setdefault(pawn.tile, []).append((text, pawn_role(self._state.setup, seat)))
        return chips

    def _busy_lanes(self, grid: Grid, chips: dict[int, list[Text]]) -> dict[int, Row]:
        steps, reach, traces = self.board.footsteps.items(), self._reach, self._traces
        notes = {tile: (f"+{n}", "footstep") for tile, n in steps if not grid.fits_footstep(n)}
        notes.update(self._notes)
        things: dict[int, list[Above]] = {}
        for tile in sorted({*chips, *notes, *reach, *traces}):
            chance = f"{reach[tile]:.0%}" if tile in reach else ""
            above = Above(
                tile, tuple(chips.get(tile, ())), notes.get(tile), chance, traces.get(tile)
            )
            things.setdefault(grid.place(tile)[1], []).append(above)
        look = self.look
        return {row * grid.height: lane(look, grid, row, tuple(things[row])) for row in things}

    def _follow(self, grid: Grid, height: int) -> None:
        """Scroll just enough to show what matters. Later `tiles` outrank earlier ones."""
        tiles = []
        if self.pointed:
            # The mouse is on a tile in view, and the board mustn't slide from under it.
            tiles = [] if self.pointed == self._hovered else [self.pointed]
        elif state := self._state:
            seat = state.turn if self.watched is None else self.watched
            here = state.pawns[seat if state.winner is None else state.winner].tile
            ahead = min(here + 2 * SIDES, LAST_TILE)
            offered = [offer.tile for offer in self.offers]
            tiles = [max(here - SIDES, FIRST_TILE), ahead, *offered, here]
        if (wanted := (tiles, grid, height)) != self._followed:
            self._followed = wanted
            for y in map(grid.y, tiles):
                self._top = min(max(self._top, y + grid.height - height), y)
        self._top = max(min(self._top, grid.rows * grid.height - height), 0)

    def _rail(self, grid: Grid, height: int) -> list[Segment]:
        """A scroll bar for the whole board, with every pawn on it."""
        look, lines = self.look, grid.rows * grid.height
        in_view = range(self._top * height // lines, -(-(self._top + height) * height // lines))
        rail = [look.span("┃" if y in in_view else "·", "road") for y in range(height)]
        if state := self._state:
            free = set(range(height))
            for seat in sorted(range(len(state.pawns)), key=lambda seat: -state.pawns[seat].tile):
                wanted = (grid.y(state.pawns[seat].tile) + 1) * height // lines
                y = min(free, key=lambda y: (abs(y - wanted), -y), default=wanted)
                free.discard(y)
                glyph = PAWN_GLYPHS[state.setup.players[seat].pawn]
                rail[y] = look.span(glyph, name_role(state.setup, seat))
        return rail
