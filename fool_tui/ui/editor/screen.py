"""The board editor."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from engine import CLASSIC, Board, HouseRules
from engine.board import FIRST_TILE, LAST_TILE, MAX_FOOTSTEP
from engine.setup import DEFAULT_LEVEL, MAX_PLAYERS, MIN_PLAYERS
from fool_tui.analysis.batch import Plan
from fool_tui.analysis.editing import Design, Mark, mark_on
from fool_tui.analysis.simulation import simulate
from fool_tui.analysis.tally import Tally
from fool_tui.export.formats import PAPERS, export_target, print_target, printed_board, write_lines
from fool_tui.storage.boards import board_path, holds_only, known_boards, read_board, write_board
from fool_tui.storage.errors import show_path
from fool_tui.storage.paths import typed_path
from fool_tui.ui.board.view import BoardView
from fool_tui.ui.editor.panels import MarksView, TileView, TrialView
from fool_tui.ui.room.new_game import NewGameScreen
from fool_tui.ui.room.roster_form import marks_on
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.dialogs import Ask, ask_for, choose, confirm
from fool_tui.ui.widgets.page import BACK, COMMANDS, HELP, KeyBar, Page
from fool_tui.words.rules import MOVE_NAMES

TRIAL_GAMES = 4_000
# On a board that is slow or endless, a trial ends with fewer games.
_TRIAL_TURNS = 400_000


def _hidden(key: str, action: str, label: str, tooltip: str, shown_as: str = "") -> Binding:
    return Binding(key, action, label, False, shown_as or None, tooltip=tooltip)


def _try(plan: Plan, report: Callable[[Tally], None]) -> Tally:
    tally = Tally()
    for tally in simulate(plan, TRIAL_GAMES):
        if tally.turns >= _TRIAL_TURNS:
            break
        report(tally)
    return tally


class EditorScreen(Page[None]):
    DEFAULT_CSS = """
    EditorScreen #side { width: 26%; min-width: 24; max-width: 44; }
    EditorScreen.-low BoardView, EditorScreen.-narrow BoardView { height: 1fr; }
    EditorScreen.-low TrialView { height: 7; }
    EditorScreen.-narrow {
        #panels { layout: vertical; }
        #side { width: 100%; max-width: 100%; height: auto; }
        MarksView, TrialView { height: 2; }
        TileView { height: 3; padding: 0 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        _hidden("right", "move(1, 0)", "Move", "Move about the board", "←↑↓→"),
        Binding("left", "move(-1, 0)", show=False),
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        _hidden("1", "put(1)", "Footstep", "Put a footstep of so many steps here", "1-9"),
        *(Binding(str(steps), f"put({steps})", show=False) for steps in range(2, 10)),
        _hidden("plus,equals_sign", "stretch(1)", "Longer", "One step more, up to 12", "+"),
        _hidden("minus", "stretch(-1)", "Shorter", "One step fewer", "-"),
        _hidden("f", "put('forward')", "Arrow ahead", "Put a forward arrow here"),
        _hidden("b", "put('backward')", "Arrow back", "Put a backward arrow here"),
        _hidden("x,delete,backspace", "put(None)", "Clear", "Make this tile plain"),
        _hidden("space,enter", "stamp", "Stamp", "Put the chosen mark here, or lift it"),
        Binding("s", "save", "Save", tooltip="Name the board, and save it in the boards folder"),
        Binding("o", "open", "Open", tooltip="Open another board, or an empty one"),
        Binding("p", "play", "Play", tooltip="Start a game on this board"),
        _hidden("w", "print", "Print", "Write this board and its rules as a page to print"),
        Binding("u", "undo", "Undo", tooltip="Take back the last change"),
        _hidden("y", "redo", "Redo", "Make that change again"),
        Binding("t", "seats", "Seats", tooltip="Try the board with another number of players"),
        _hidden("r", "rule", "Rule", "Try the board under Classic or Free will"),
        Binding("h", "landings", "Heat", tooltip="Show the landings on each tile in ten games"),
        _hidden("q", "back(True)", "Quit", "Leave; an unsaved board is kept as a draft"),
        BACK,
        HELP,
        COMMANDS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.design = Design(CLASSIC)
        self.players = 4
        self.rules = HouseRules()
        self._board = BoardView(action="stamp")
        self._marks = MarksView(self.design)
        self._tile = TileView()
        self._trial = TrialView()
        self._tried: Plan | None = None
        self._show_landings = False
        self._kept = True  # whether the draft holds every unsaved change

    def compose(self) -> ComposeResult:
        side = Vertical(self._marks, self._tile, id="side")
        yield Horizontal(Vertical(self._board, self._trial), side, id="panels")
        yield KeyBar()

    def on_mount(self) -> None:
        self._board.followers.append(self._follow_pointer)
        self._point(FIRST_TILE + 1)
        self._show()
        if self.design.unsaved:
            self.notify("This is the board that you left unsaved.")

    def _follow_pointer(self) -> None:
        # The keys need a tile even when the mouse has left the board.
        self._point(self._board.pointed or self._tile.tile)

    def action_move(self, right: int, down: int) -> None:
        self._board.move_pointer(right, down)

    def action_choose(self, mark: Mark) -> None:
        self._marks.chosen = mark
        self._marks.redraw()

    def action_put(self, mark: Mark) -> None:
        self.action_choose(mark)
        self._put(mark)

    def action_stamp(self) -> None:
        there = mark_on(self.design.board, self._tile.tile) == self._marks.chosen
        self._put(None if there else self._marks.chosen)

    def action_stretch(self, change: int) -> None:
        steps = self.design.board.footsteps.get(self._tile.tile, 0) + change
        if steps >= 0:
            self.action_put(min(steps, MAX_FOOTSTEP) or None)

    def action_undo(self) -> None:
        self.design.undo()
        self._changed()

    def action_redo(self) -> None:
        self.design.redo()
        self._changed()

    def action_seats(self) -> None:
        self.players = self.players + 1 if self.players < MAX_PLAYERS else MIN_PLAYERS
        self._show()

    def action_rule(self) -> None:
        self.rules = HouseRules(move="either" if self.rules.move == "total" else "total")
        self.app.notify(f"Trying the board under {MOVE_NAMES[self.rules.move]}.")
        self._show()

    def action_landings(self) -> None:
        self._show_landings = not self._show_landings
        if self._show_landings:
            self.app.notify("Above each tile: the landings on it in ten games.")
        self._show()

    def action_save(self) -> None:
        """Ask for a name, and again before replacing anything but what was last saved or opened."""
        design = self.design

        def name_it(name: str) -> tuple[Path, Board]:
            board = replace(design.board, name=name)
            return board_path(board.name), board

        def check(wanted: tuple[Path, Board]) -> None:
            path, board = wanted
            if not os.path.lexists(path) or (design.saved and holds_only(path, design.saved)):
                self._write(path, board)
            else:
                question = f"{show_path(path.name)} is in the boards folder already. Replace it?"
                confirm(self.app, "Replace", question, lambda: self._write(path, board))

        ask_for(self.app, "Save", "The board's name:", name_it, check, design.own_name)

    def action_print(self) -> None:
        def write(paper: str, typed: str) -> None:
            path = print_target(export_target(typed))
            write_lines(path, [printed_board(self.design.board, self.rules, paper)])
            self.notify(f"Wrote {show_path(path)}. Open it in a browser, and print it.", timeout=10)

        def ask_name(paper: int) -> None:
            use = partial(write, PAPERS[paper])
            self.app.push_screen(Ask("Print", "The page to write:", use, "board.html"))

        papers = dict(enumerate(map(str.capitalize, PAPERS)))
        choose(self.app, "Print", "On which paper?", papers, ask_name)

    def action_open(self) -> None:
        known = known_boards().values()
        boards = [*known, Board("My board")]
        names = [*(f"{one.name}: {marks_on(one)}" for one in known), "An empty board", "A file…"]

        def read(path: str) -> Board:
            return read_board(typed_path(path))

        def picked(index: int) -> None:
            if index == len(boards):
                ask_for(self.app, "Open", "The path of a board file:", read, self._open)
            else:
                self._open(boards[index])

        choose(self.app, "Open", "Which board?", dict(enumerate(names)), picked)

    def action_play(self) -> None:
        self.app.push_screen(NewGameScreen(self.design.board, move=self.rules.move))

    def action_back(self, for_good: bool = False) -> None:
        leave = self.app.exit if for_good else self.app.leave
        self._unless_losing(self.design.unsaved and not self._kept, leave)

    def _write(self, path: Path, board: Board) -> None:
        with self.app.reporting():
            write_board(path, board)
            self.design.board = self.design.saved = board
            self._changed()
            self.notify(f"Saved as {show_path(path)}")

    def _open(self, board: Board) -> None:
        def go_on() -> None:
            self.design.open(board)
            self._changed()

        self._unless_losing(self.design.unsaved, go_on)

    def _unless_losing(self, at_risk: bool, go_on: Callable[[], None]) -> None:
        if at_risk:
            question = f"{self.design.board.name} has changes that aren't saved."
            confirm(self.app, "Discard", question, go_on)
        else:
            go_on()

    def _point(self, tile: int) -> None:
        self._board.point(tile)
        self._tile.tile = tile
        self._tile.redraw()

    def _put(self, mark: Mark) -> None:
        with self.app.reporting():
            self.design.put(self._tile.tile, mark)
            self._changed()

    def _changed(self) -> None:
        self._show()
        self._kept = False
        with self.app.reporting():
            self.design.keep()
            self._kept = True

    def _show(self) -> None:
        board, trial = self.design.board, self._trial
        unnamed = replace(board, name="Trial")  # a new name needs no new trial
        wanted = Plan((DEFAULT_LEVEL,) * self.players, 0, unnamed, self.rules, weigh=False)
        if wanted != self._tried:
            self._tried, trial.stale = wanted, True
            so_far, at_last = (partial(self._show_trial, wanted, done) for done in (False, True))
            in_background(self, partial(_try, wanted), so_far, at_last, self.notify)
        notes = {}
        if self._show_landings and not trial.stale:
            most = max(trial.tally.landings.values(), default=0)
            for tile in range(FIRST_TILE, LAST_TILE + 1):
                landings = trial.tally.landings[tile]
                figure = min(round(10 * trial.tally.per_game(landings)), 9999)
                notes[tile] = str(figure), "accent" if 3 * landings > 2 * most else "dim"
        self._board.show_board(board, notes)
        self._tile.board = board
        for panel in (self._marks, self._tile, trial):
            panel.redraw()

    def _show_trial(self, plan: Plan, done: bool, tally: Tally) -> None:
        trial = self._trial
        trial.plan, trial.tally, trial.done, trial.stale = plan, tally, done, False
        self._show()
