"""The seats, the board and the rules, as the new-game form and the waiting rooms show them."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from typing import Any

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.message import Message
from textual.widgets import Label

from engine import Board, HouseRules, Player
from engine.house_rules import HOUSE_RULES
from engine.setup import BOT_LEVELS, MAX_NAME, MAX_PLAYERS, PAWNS
from fool_tui.table.clock import in_words
from fool_tui.table.roster import Roster
from fool_tui.ui.room.options_grid import OptionsGrid
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.sizes import is_narrow
from fool_tui.ui.widgets.painted import Lines
from fool_tui.ui.widgets.picker import Choices, Picker, field
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.colours import colours_of
from fool_tui.words.phrases import counted
from fool_tui.words.rules import MOVE_NAMES

_PAWNS = {pawn: f"{PAWN_GLYPHS[pawn]} {pawn}" for pawn in PAWNS}
_KINDS = {"open": "open", "person": "person"} | {level: f"{level} bot" for level in BOT_LEVELS}
_HINTS = {
    False: ("off", "Nobody sees winning chances."),
    True: ("on", "Everyone may see winning chances."),
}
_TAKE_BACKS = {
    True: ("allowed", "A throw or a choice can be taken back."),
    False: ("off", "Nothing can be taken back, so no throw is made twice."),
}
_PRIVATE = {
    False: ("anyone", "Anyone in the lobby may sit down or watch."),
    True: ("the invited", "The table is for those whom you invite, and nobody else sees it."),
}
_WATCHERS = {
    False: ("no", "Nobody else can watch a table for the invited."),
    True: ("yes", "Anyone may watch, even if only the invited may sit down."),
}
# By the roster's field.
_SWITCHES = {
    "hints": ("Hints", _HINTS),
    "take_backs": ("Undo", _TAKE_BACKS),
    "private": ("Open to", _PRIVATE),
    "watchers": ("Watchers", _WATCHERS),
}


class SeatRow(HorizontalGroup):
    """What fills a seat, and then its name and pawn: as controls if they are ours to change."""

    DEFAULT_CSS = """
    SeatRow TextBox { margin-right: 1; }
    SeatRow Lines { width: 1fr; }
    """

    def __init__(self, seat: int) -> None:
        super().__init__(id=f"seat-{seat + 1}")
        self.seat = seat
        self.kind = Picker(_KINDS, "open")
        self.box = TextBox(limit=MAX_NAME, placeholder="name")
        self.pawn = Picker(_PAWNS, PAWNS[0]).add_class("pawn")
        self._occupant = Lines()
        self._shown: Player | None = None

    @property
    def level(self) -> str | None:
        return self.kind.value if self.kind.value in BOT_LEVELS else None

    def compose(self) -> ComposeResult:
        yield Label(f"Seat {self.seat + 1}", classes="label")
        yield from (self.kind, self.box, self.pawn, self._occupant)

    def show(
        self, roster: Roster, mine: bool, arranging: bool, shared: bool, can_free: bool
    ) -> None:
        look, player = self._occupant.look, roster.players[self.seat]
        kind = (player.bot or "person") if player else "open"
        awaited = self.seat in roster.awaited
        # In a waiting room people come and go by themselves, but a seat may be freed.
        kinds = [each for each in _KINDS if not shared or (each == "person") == (kind == "person")]
        if can_free and kind == "person":
            kinds.append("open")
        labels = _KINDS | {"person": "kept" if awaited else "you" if shared and mine else "person"}
        self.kind.show(kind, {each: labels[each] for each in kinds})
        self.kind.disabled = not arranging or len(kinds) == 1
        self.box.display = self.pawn.display = mine and player is not None
        self._occupant.display = not self.box.display
        narrow = is_narrow(self.app.size)
        vacant = "waiting…" if narrow else "waiting for a player…"
        is_expected = shared and not (roster.series or roster.private)
        row = [look.span(vacant if is_expected else "", "dim")]
        if player:
            colour = colours_of(roster.players)[self.seat]
            row = [look.token(player, colour), look.span(f" {player.name}", f"name{colour}")]
            if awaited and not narrow:
                row.append(look.span(" isn't here yet", "dim"))
            self.pawn.show(player.pawn, {p: _PAWNS[p] for p in roster.free_pawns(self.seat)})
            if not self._shown or player.name != self._shown.name:  # or it may be half typed
                self.box.value = player.name
        self._occupant.show([row])
        self._shown = player


class RosterForm(VerticalGroup):
    """A `shared` form belongs to a waiting room."""

    @dataclass
    class KindChanged(Message):
        row: SeatRow

    @dataclass
    class PawnChanged(Message):
        row: SeatRow

    class GameChanged(Message):
        """`with_game` has the new board and rules."""

    def __init__(
        self,
        roster: Roster,
        boards: Iterable[Board],
        clocks: Iterable[int],
        switches: Iterable[str],
        *,
        shared: bool,
    ) -> None:
        super().__init__()
        self.rows = [SeatRow(seat) for seat in range(MAX_PLAYERS)]
        self._shared = shared
        self._move = Choices(MOVE_NAMES, roster.rules.move, "move", HOUSE_RULES["move"], width=12)
        self.options = OptionsGrid()
        notes = {board: (board.name, _about(board)) for board in (*boards, roster.board)}
        self._board = self.options.add("Board", notes, roster.board)
        self._rules: dict[str, Picker[str]] = {"move": self._move}
        self._rules |= {
            name: self.options.add(
                name.capitalize(),
                {value: (value, note) for value, note in values.items()},
                getattr(roster.rules, name),
            )
            for name, values in HOUSE_RULES.items()
            if name != "move"
        }
        self._clock = self.options.add("Clock", _clocks(*clocks, roster.clock), roster.clock)
        self._switches: dict[str, Picker[Any]] = {"clock": self._clock} | {
            name: self.options.add(*_SWITCHES[name], getattr(roster, name)) for name in switches
        }

    def compose(self) -> ComposeResult:
        yield field("Game", self._move).add_class("game")
        yield from self.rows
        yield self.options

    def show(
        self,
        roster: Roster,
        mine: Container[int | None],
        arranging: bool,
        freeable: Container[int] = (),
        boards: Iterable[Board] = (),
    ) -> None:
        for row in self.rows:
            row.display = row.seat < len(roster.players)
            if row.display:
                row.show(roster, row.seat in mine, arranging, self._shared, row.seat in freeable)
        labels = {board: board.name for board in (*boards, roster.board)}
        self._board.show(roster.board, self._board.labels | labels)
        if roster.clock and roster.clock not in self._clock.labels:
            self._clock.labels[roster.clock] = in_words(roster.clock)
        for name, picker in self._rules.items():
            picker.show(getattr(roster.rules, name))
        for name, picker in self._switches.items():
            picker.show(getattr(roster, name))
        for each in (self._move, *self.options.query(Picker)):
            each.disabled = not arranging
        self.options.explain()

    def with_game(self, roster: Roster) -> Roster:
        rules = HouseRules(**{name: picker.value for name, picker in self._rules.items()})
        switches = {name: picker.value for name, picker in self._switches.items()}
        return replace(roster, board=self._board.value, rules=rules, **switches)

    def on_picker_changed(self, event: Picker.Changed) -> None:
        event.stop()
        row = event.picker.parent
        if not isinstance(row, SeatRow):
            self.post_message(self.GameChanged())
        else:
            self.post_message(
                (self.KindChanged if event.picker is row.kind else self.PawnChanged)(row)
            )


def _clocks(*limits: int | None) -> dict[int | None, tuple[str, str]]:
    clocks: dict[int | None, tuple[str, str]] = {None: ("off", "Nobody is hurried.")}
    for limit in sorted(filter(None, limits)):
        clocks[limit] = in_words(limit), f"After {in_words(limit)}, a bot makes that one answer."
    return clocks


def _about(board: Board) -> str:
    footsteps, arrows = (
        counted(len(board.footsteps), "footstep"),
        counted(len(board.arrows), "arrow"),
    )
    return f"The 22 cards, {footsteps} and {arrows}."
