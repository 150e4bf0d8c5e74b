"""The seats, the board and the rules, as the new-game form and the waiting rooms show them."""

from collections.abc import Container, Iterable
from dataclasses import replace
from typing import Any

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Label, Static

from engine import CLASSIC, Board, HouseRules, Player
from engine.house_rules import HOUSE_RULES
from engine.setup import BOT_LEVELS, MAX_NAME, MAX_PLAYERS, PAWNS
from fool_tui.table.clock import in_words
from fool_tui.table.roster import Roster
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.rows import Row, to_text, wrap
from fool_tui.ui.theme.sizes import is_narrow
from fool_tui.ui.widgets.picker import Choices, Picker, field
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.colours import colours_of
from fool_tui.words.phrases import counted
from fool_tui.words.rules import MOVE_NAMES

_PAWNS = {pawn: f"{PAWN_GLYPHS[pawn]} {pawn}" for pawn in PAWNS}
_KINDS = {"open": "open", "person": "person"} | {level: f"{level} bot" for level in BOT_LEVELS}
Values = dict[Any, tuple[str, str]]  # each with its name and its meaning, the usual one first
# The label and the values of each of a roster's fields.
_SWITCHES: dict[str, tuple[str, Values]] = {
    "dice": ("Dice", {
        "computer": ("computer", "The computer throws."),
        "manual": ("real", "You throw real dice, and type the faces."),
    }),
    "hints": ("Hints", {
        False: ("off", "Nobody sees winning chances."),
        True: ("on", "Everyone may see winning chances."),
    }),
    "take_backs": ("Undo", {
        True: ("allowed", "A throw or a choice can be taken back."),
        False: ("off", "No throw is ever made twice."),
    }),
    "private": ("Open to", {
        False: ("anyone", "Anyone in the lobby may sit down or watch."),
        True: ("the invited", "Nobody else sees the table."),
    }),
    "watchers": ("Watchers", {
        False: ("if open to anyone", "Nobody else can watch a table for the invited."),
        True: ("always", "Anyone may watch a table for the invited."),
    }),
}  # fmt: skip
_NEVER_FOLDED = ("private", "watchers")


class Fold(Picker[bool]):
    """The line that opens the house rules. It names those that aren't the usual ones."""

    unusual = ""

    def paint(self, width: int, height: int) -> list[Row]:
        label = f"{self.labels[self.value]} House rules "
        note = self.unusual or "the usual ones; also the board and the clock"
        row = [self.look.span(label, "button" if self.has_focus else "accent")]
        return wrap([*row, self.look.span(f" {note}", None if self.unusual else "dim")], width)


class SeatRow(HorizontalGroup):
    """What fills a seat, and then its name and pawn: as controls if they are ours to change."""

    DEFAULT_CSS = """
    SeatRow TextBox { margin-right: 1; }
    SeatRow .occupant { width: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def __init__(self, seat: int) -> None:
        super().__init__(id=f"seat-{seat + 1}")
        self.seat = seat
        self.kind = Picker(_KINDS, "open")
        self.box = TextBox(limit=MAX_NAME, placeholder="name")
        self.pawn = Picker(_PAWNS, PAWNS[0]).add_class("pawn")
        self._occupant = Static(classes="occupant")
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
        look, player = self.pawn.look, roster.players[self.seat]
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
        self._occupant.update(to_text(row))
        self._shown = player


class RosterForm(VerticalGroup):
    """A `shared` form belongs to a waiting room.

    A change runs one of the screen's actions: `fill(seat)`, `pawn(seat)`, or `set` for the rest.
    """

    DEFAULT_CSS = "RosterForm #folded { display: none; }"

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
        self._fold = Fold({False: "+", True: "-"}, False, "fold", notes={False: ""})
        boards = CLASSIC, *boards, roster.board
        about = {board: (board.name, f"The 22 cards, {marks_on(board)}.") for board in boards}
        self._options: dict[str, tuple[str, Values]] = {"board": ("Board", about)}
        self._options |= {
            name: (name.capitalize(), {value: (value, note) for value, note in values.items()})
            for name, values in HOUSE_RULES.items()
            if name != "move"
        }
        self._options["clock"] = "Clock", _clocks(*clocks)
        self._options |= {name: _SWITCHES[name] for name in switches}
        move = Choices(MOVE_NAMES, roster.rules.move, "move", HOUSE_RULES["move"], width=12)
        self._pickers: dict[str, Picker[Any]] = {"move": move}
        for name, (_, values) in self._options.items():
            labels = {value: label for value, (label, _) in values.items()}
            notes = {value: note for value, (_, note) in values.items()}
            self._pickers[name] = Picker(labels, next(iter(values)), name, notes, width=13)

    def compose(self) -> ComposeResult:
        fields = {n: field(label, self._pickers[n]) for n, (label, _) in self._options.items()}
        yield field("Game", self._pickers["move"]).add_class("game")
        yield from self.rows
        yield from (fields.pop(name) for name in _NEVER_FOLDED if name in fields)
        yield field("", self._fold).add_class("fold")
        yield VerticalGroup(*fields.values(), id="folded")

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
        pickers, unusual = self._pickers, []
        pickers["board"].labels |= {board: board.name for board in (*boards, roster.board)}
        if roster.clock:
            pickers["clock"].labels[roster.clock] = in_words(roster.clock)
        for name, picker in pickers.items():
            picker.show(getattr(roster.rules if name in HOUSE_RULES else roster, name))
            picker.disabled = not arranging
        for name, (label, values) in self._options.items():
            if (value := pickers[name].value) != next(iter(values)) and name not in _NEVER_FOLDED:
                unusual.append(f"{label}: {pickers[name].labels[value]}")
        self._fold.unusual = ", ".join(unusual)
        self._fold.refresh(layout=True)
        self._fold.redraw()

    def with_game(self, roster: Roster) -> Roster:
        values = {name: picker.value for name, picker in self._pickers.items()}
        rules = HouseRules(**{name: values.pop(name) for name in HOUSE_RULES})
        return replace(roster, rules=rules, **values)

    async def on_picker_changed(self, event: Picker.Changed) -> None:
        event.stop()
        row = event.picker.parent
        if event.picker is self._fold:
            folded = self.query_one("#folded")
            folded.display = self._fold.value
            self.call_after_refresh(folded.scroll_visible, animate=False)
        elif isinstance(row, SeatRow):
            action = "fill" if event.picker is row.kind else "pawn"
            await self.screen.run_action(f"{action}({row.seat})")
        else:
            await self.screen.run_action("set")


def _clocks(*limits: int) -> Values:
    clocks: Values = {None: ("off", "Nobody is hurried.")}
    for limit in sorted(limits):
        clocks[limit] = in_words(limit), f"After {in_words(limit)}, a bot makes that one answer."
    return clocks


def marks_on(board: Board) -> str:
    return f"{counted(len(board.footsteps), 'footstep')} and {counted(len(board.arrows), 'arrow')}"
