"""The last throw, drawn as dice."""

from rich.segment import Segment
from textual.geometry import Size

from engine import HouseRules
from fool_tui.ui.board.scene import Die, Scene
from fool_tui.ui.theme.look import Look, pawn_role
from fool_tui.ui.theme.rows import Row, centre, joined
from fool_tui.ui.widgets.painted import Painted

_LARGE_WIDTH = 26  # for two large dice and their total
_PIPS = {
    0: ("   ", " ? ", "   "),
    1: ("   ", " ● ", "   "),
    2: ("●  ", "   ", "  ●"),
    3: ("●  ", " ● ", "  ●"),
    4: ("● ●", "   ", "● ●"),
    5: ("● ●", " ● ", "● ●"),
    6: ("● ●", "● ●", "● ●"),
}


def desk_height(viewport: Size, rules: HouseRules | None = None) -> int:
    """Of the strip under the board that holds the prompt and the dice."""
    if viewport.height >= 36:
        return 5
    return 4 if rules and rules.move == "either" else 3  # a question and its three options


def _role_of(die: Die, scene: Scene) -> str:
    return pawn_role(scene.state.setup, die.seat) if scene.is_duel else "die"


def small_dice(look: Look, scene: Scene) -> Row:
    """The dice on one line, as digits."""
    faces = (look.span(f"[{die.face or '?'}]", _role_of(die, scene)) for die in scene.dice)
    return [part for face in faces for part in (Segment(" "), face)]


class DiceView(Painted):
    GROUND = "panel"

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene

    def paint(self, width: int, height: int) -> list[Row]:
        scene, size = self.scene, 5 if height >= 5 and width >= _LARGE_WIDTH else 3
        dice = scene.dice or (Die(0, 0), Die(0, 0))
        known = all(die.face for die in dice) and not scene.rolling
        total = f" = {sum(die.face for die in dice)}" if known and len(dice) > 1 else ""
        rows: list[Row] = [[]] * ((height - size + 1) // 2)
        for y, parts in enumerate(zip(*(self._face(die, size) for die in dice), strict=True)):
            faces, middle = [[part] for part in parts], y == size // 2
            if scene.is_duel:
                row = joined(faces, " vs " if middle else "    ")
            else:
                after = self.look.span((total if middle else "").ljust(5), "accent")
                row = [*joined(faces, "  "), after]
            rows.append(centre(row, width))
        return rows

    def _face(self, die: Die, height: int) -> list[Segment]:
        style = self.look[_role_of(die, self.scene)]
        margin = " " * (2 if height > 3 else 1)
        lines = [Segment(f"{margin}{' '.join(pips)}{margin}", style) for pips in _PIPS[die.face]]
        if height <= 3:
            return lines
        rim = style.from_color(style.bgcolor)
        return [Segment("▄" * 9, rim), *lines, Segment("▀" * 9, rim)]
