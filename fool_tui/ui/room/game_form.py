"""The part of a form that picks a board and house rules."""

from textual.app import ComposeResult
from textual.containers import VerticalGroup

from engine import Board, HouseRules
from engine.house_rules import HOUSE_RULES
from engine.setup import PAWNS
from fool_tui.storage.boards import known_boards, shipped_boards
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.widgets.picker import Picker, field
from fool_tui.words.rules import MOVE_NAMES

PAWN_LABELS = {pawn: f"{PAWN_GLYPHS[pawn]} {pawn}" for pawn in PAWNS}


def _labels(rule: str) -> dict[str, str]:
    return MOVE_NAMES if rule == "move" else {value: value for value in HOUSE_RULES[rule]}


class GameForm(VerticalGroup):
    """Its pickers' `Changed` messages bubble on up. A guest gets only the shipped boards."""

    def __init__(self, board: Board, rules: HouseRules, guest: bool = False) -> None:
        super().__init__()
        boards = (shipped_boards() if guest else known_boards()).values()
        self._board = Picker({each: each.name for each in (*boards, board)}, board, id="board")
        self._rules = {
            name: Picker(_labels(name), getattr(rules, name), id=name, notes=values)
            for name, values in HOUSE_RULES.items()
        }

    @property
    def board(self) -> Board:
        return self._board.value

    @property
    def rules(self) -> HouseRules:
        return HouseRules.from_mapping({name: each.value for name, each in self._rules.items()})

    def show(self, board: Board, rules: HouseRules) -> None:
        self._board.show(board, self._board.labels | {board: board.name})
        for name, picker in self._rules.items():
            picker.show(getattr(rules, name))

    def compose(self) -> ComposeResult:
        yield field("Board", self._board)
        for name, picker in self._rules.items():
            yield field(name.capitalize(), picker)
