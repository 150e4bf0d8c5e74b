"""What a game puts on the board: pawns and their trails, options' digits, notes and sparks."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from engine import State
from engine.board import HOME_TILE
from engine.cards import CARD_AT
from fool_tui.ui.board.grid import Grid
from fool_tui.ui.board.moments import Spark
from fool_tui.ui.board.road import DOT, Road
from fool_tui.ui.board.scene import OptionTile, Scene
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.look import Look, name_role, pawn_role

Notes = Mapping[int, tuple[str, str]]  # by tile: a few characters, and their role

_BOLD_LINES = str.maketrans("─│╭╮╰╯", "━┃┏┓┗┛")
_NO_LINES = str.maketrans("─━═", "   ")


class Chip(NamedTuple):
    """A pawn or a digit. It is drawn as the first of its `texts` that there is room for."""

    texts: tuple[str, ...]
    role: str
    is_noted: bool = False  # if so, it may take more than its share of a tile


class Overlay:
    """One frame over the road. It may change a card's colour, but never covers its name."""

    def __init__(self, road: Road, look: Look, grid: Grid) -> None:
        self._road, self._look, self._grid = road, look, grid
        self.canvas = road.canvas.layer()

    def notes(self, notes: Notes) -> None:
        """On a small board, a note takes the place of its tile's number."""
        for tile, (text, role) in notes.items():
            (x, y), face = self._grid.stand(tile), self._road.faces[tile]
            if self._grid.pictured:
                self.canvas.put(x - len(text) // 2, y, text, self._look["page"] + self._look[role])
            else:
                text = f"{text:>3}{face.mark[:1]}"[: face.width].center(face.width)
                self.canvas.put(face.x, y, text, self._look[face.role if face.mark else role])

    def game(self, scene: Scene, offers: Sequence[OptionTile]) -> None:
        look, state = self._look, scene.state
        for move in scene.moves:
            walked = (move.start, *move.path) if move.steps else (move.start,)
            ink = look[name_role(state.setup, move.seat)]
            for tile in range(min(walked), max(walked)):
                for spot, line in self._road.links[tile].items():
                    if spot not in self._road.covered:
                        self.canvas.write(*spot, line.translate(_BOLD_LINES), ink)
        away = {spark.seat for spark in scene.sparks}
        crowds: dict[int, list[int]] = {offer.tile: [] for offer in offers if offer.seat is None}
        for seat, pawn in enumerate(state.pawns):
            if seat not in away:
                crowds.setdefault(pawn.tile, []).append(seat)
        for tile, seats in sorted(crowds.items(), key=lambda crowd: len(crowd[1])):
            # A replay offers a player after the swap, so the digit goes where the pawn is.
            here = [o for o in offers if o.seat in seats or (o.seat is None and o.tile == tile)]
            self._stand(tile, list(self._chips(state, seats, here)))
        for spark in scene.sparks:
            self._spark(state, spark)

    def light(self, tile: int, role: str) -> None:
        face = self._road.faces[tile]
        text = self.canvas.read(face.x, face.y, face.width).translate(_NO_LINES)
        text = str(tile).center(face.width) if DOT in text else text
        self.canvas.put(face.x, face.y, text, self._look[role])

    def _chips(self, state: State, seats: list[int], offers: list[OptionTile]) -> Iterable[Chip]:
        """A player's digit comes just before their pawn, or in a crush takes its place."""
        digits = {}
        for offer in offers:
            digit, role = str(offer.digit), "button" if offer.best else "offer"
            texts = (f"{digit} {offer.note}", offer.note) if offer.note else ()
            chip = Chip((*texts, f" {digit} ", f"{digit} ", digit), role, bool(offer.note))
            if offer.seat is None:
                yield chip
            else:
                digits[offer.seat] = chip
        crush = len(seats) + len(offers) > self._grid.face + 2
        for seat in seats:
            if seat in digits and crush:
                yield digits[seat]._replace(role=pawn_role(state.setup, seat))
                continue
            if seat in digits:
                yield digits[seat]
            yield self._pawn(state, seat)

    def _pawn(self, state: State, seat: int) -> Chip:
        pawn, glyph = state.pawns[seat], PAWN_GLYPHS[state.setup.players[seat].pawn]
        short, texts = glyph, [f"{glyph}{pawn.tile:>3}", f" {glyph} "]
        # On the last tiles pawns go both ways, so there each shows its own.
        if pawn.tile >= HOME_TILE and seat != state.winner:
            arrow = self._grid.heading(pawn.tile, -1 if pawn.homeward else 1)
            short = f"{arrow}{glyph}" if arrow == "←" else f"{glyph}{arrow}"
            texts = [f"{short}{pawn.tile}", f"{short} " if arrow == "←" else f" {short}"]
        texts = texts[1:] if self._grid.pictured else texts
        return Chip((*texts, short, glyph), pawn_role(state.setup, seat))

    def _stand(self, tile: int, chips: list[Chip]) -> None:
        """The chips share the tile, and a crowd spills over the road on either side."""
        grid, (x, y) = self._grid, self._grid.stand(tile)
        room = grid.face if grid.pictured else self._road.faces[tile].width
        texts, spare = [], room
        share = spare // len(chips)
        for index, chip in enumerate(chips):
            left = spare - (len(chips) - index - 1)  # with a column kept for each later chip
            most = max(left if chip.is_noted else min(left, share), 1)
            texts.append(next(text for text in chip.texts if len(text) <= most))
            spare -= len(texts[-1])
        if not grid.pictured or tile in CARD_AT:  # among a picture's colours, less would be lost
            padded = [text.center(room // len(chips)) for text in texts]
            texts = padded if sum(map(len, padded)) <= room else texts
        self.light(tile, chips[0].role if len(chips) == 1 else "die")
        width = sum(map(len, texts))
        x = max(min(x - width // 2, grid.right + 1 - width), 0)
        for text, chip in zip(texts, chips, strict=True):
            self.canvas.put(x, y, text, self._look[chip.role])
            x += len(text)

    def _spark(self, state: State, spark: Spark) -> None:
        text, role = spark.text, spark.role
        if spark.seat is not None:
            text = f" {PAWN_GLYPHS[state.setup.players[spark.seat].pawn]} "
            role = pawn_role(state.setup, spark.seat)
        grid = self._grid
        (x, y), (to_x, to_y) = grid.stand(spark.tile), grid.stand(spark.to or spark.tile)
        middle = max(min(x + round((to_x - x) * spark.share) + spark.right, grid.right - 1), 1)
        y += round((to_y - y) * spark.share) - spark.up
        spots = [(middle - len(text) // 2 + n, y) for n in range(len(text))]
        if spark.seat is not None and not self._road.named.isdisjoint(spots):
            spots = [(x, y + 1) for x, y in spots]  # a pawn ducks under a name
        for spot, char in zip(spots, text, strict=True):
            if spot not in self._road.named:
                self.canvas.write(*spot, char, self._look[role])
