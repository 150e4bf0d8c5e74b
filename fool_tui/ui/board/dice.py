"""The last throw, drawn as dice."""

from rich.segment import Segment
from textual.geometry import Size

from engine import HouseRules
from fool_tui.ui.board.scene import Die, Scene
from fool_tui.ui.theme.look import Look, pawn_role
from fool_tui.ui.theme.rows import Row, centre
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


def _is_duel(dice: tuple[Die, ...]) -> bool:
    return bool(dice) and dice[0].seat != dice[-1].seat


def _role_of(die: Die, scene: Scene | None) -> str:
    return pawn_role(scene.state.setup, die.seat) if scene and _is_duel(scene.dice) else "die"


def small_dice(look: Look, scene: Scene) -> Row:
    """The dice on one line, as digits."""
    faces = (look.span(f"[{die.face or '?'}]", _role_of(die, scene)) for die in scene.dice)
    return [part for face in faces for part in (Segment(" "), face)]


class DiceView(Painted):
    DEFAULT_CSS = "DiceView { height: auto; }"
    GROUND = "panel"

    def __init__(self, rules: HouseRules | None = None) -> None:
        super().__init__()
        self._rules = rules
        self._scene: Scene | None = None

    def show(self, scene: Scene) -> None:
        self._scene = scene
        self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return desk_height(viewport, self._rules)

    def paint(self, width: int, height: int) -> list[Row]:
        size = 5 if height >= 5 and width >= _LARGE_WIDTH else 3
        return [[]] * ((height - size + 1) // 2) + self._rows_at(width, size)

    def _rows_at(self, width: int, height: int) -> list[Row]:
        scene = self._scene
        dice = (scene and scene.dice) or (Die(0, 0), Die(0, 0))
        duel = _is_duel(dice)
        faces = [self._face(die, _role_of(die, scene), height) for die in dice]
        known = all(die.face for die in dice) and not (scene and scene.rolling)
        total = f" = {sum(die.face for die in dice)}" if known and len(dice) > 1 else ""
        rows = []
        for y, parts in enumerate(zip(*faces, strict=True)):
            middle = y == height // 2
            row = [parts[0]]
            if len(parts) > 1:
                row += [Segment((" vs " if middle else "    ") if duel else "  "), parts[1]]
            if not duel:
                row.append(self.look.span((total if middle else "").ljust(5), "accent"))
            rows.append(centre(row, width))
        return rows

    def _face(self, die: Die, role: str, height: int) -> list[Segment]:
        style = self.look[role]
        margin = " " * (2 if height > 3 else 1)
        lines = [Segment(f"{margin}{' '.join(pips)}{margin}", style) for pips in _PIPS[die.face]]
        if height <= 3:
            return lines
        rim = style.from_color(style.bgcolor)
        return [Segment("▄" * 9, rim), *lines, Segment("▀" * 9, rim)]
