"""Setting up a game at this terminal."""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from engine import Board, FoolError, HouseRules, Player, Setup
from engine.setup import DEFAULT_LEVEL, MAX_PLAYERS
from fool_tui.storage.boards import known_boards
from fool_tui.storage.errors import SaveError
from fool_tui.storage.records import CLOCKS, pack_setup, unpack_setup
from fool_tui.storage.settings import Settings
from fool_tui.storage.titles import named_path
from fool_tui.table.clock import EVENING_CLOCKS
from fool_tui.table.home import begin
from fool_tui.table.place import Place
from fool_tui.table.roster import BOT_NAMES, Roster, usual_name, with_bots
from fool_tui.table.views import GameView
from fool_tui.ui.room.form import Form
from fool_tui.ui.room.roster_form import RosterForm
from fool_tui.ui.widgets.dialogs import ask_for
from fool_tui.ui.widgets.page import BACK, FORM_KEYS, HELP
from fool_tui.words.phrases import sentence


class NewGameScreen(Form[Place[GameView] | None]):
    """Gives way to the game. The form for a `rematch` hands the game to the screen beneath."""

    AUTO_FOCUS = "#move"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Start", priority=True, tooltip="Start the game"),
        *FORM_KEYS,
        BACK,
        HELP,
    ]

    def __init__(
        self, board: Board | None = None, *, move: str = "", rematch: Roster | None = None
    ) -> None:
        super().__init__()
        self._board, self._move, self._rematch = board, move, rematch

    def compose(self) -> ComposeResult:
        roster = self._rematch or _last_roster(self.app.settings)
        rules = replace(roster.rules, move=self._move or roster.rules.move)
        self._roster = replace(roster, board=self._board or roster.board, rules=rules)
        boards, switches = known_boards().values(), ["take_backs", "dice"]
        self._form = RosterForm(self._roster, boards, EVENING_CLOCKS, switches, shared=False)
        title = f"Rematch: game {roster.series.number}" if roster.series else "New game"
        return self.frame(title, "Start the journey", self._form)

    def on_mount(self) -> None:
        self._show(self._roster)

    def action_fill(self, seat: int) -> None:
        """A name that was typed stays. Otherwise the seat gets one that nobody has."""
        row = self._form.rows[seat]
        old, roster = self._roster.players[seat], self._roster.without(seat)
        if row.kind.value == "open":
            self._show(roster)
        elif old and row.box.value not in ("", f"Player {seat + 1}", *BOT_NAMES):
            self._show(roster.with_player(seat, replace(old, bot=row.level)))
        elif row.level:
            self._show(roster.with_bot(seat, row.level))
        else:
            self._show(roster.with_newcomer(seat, f"Player {seat + 1}"))

    def action_pawn(self, seat: int) -> None:
        if player := self._roster.players[seat]:
            pawn = self._form.rows[seat].pawn.value
            self._show(self._roster.with_player(seat, replace(player, pawn=pawn)))

    def action_set(self) -> None:
        self._show(self._form.with_game(self._roster))

    async def submit(self) -> None:
        # Names are checked only now, because two may be alike while one is being typed.
        roster = replace(self._roster, players=Roster().players)
        for player, row in zip(self._roster.players, self._form.rows, strict=True):
            if player:
                roster = roster.with_player(row.seat, replace(player, name=row.box.value))
        header = roster.header()

        def begin_at(name: str) -> Place[GameView]:
            return begin(header, named_path(name))

        try:
            self._begin(begin(header))
        except SaveError as error:
            question = f"{sentence(error)}.\n\nA path to record the game in:"
            ask_for(self.app, "Save elsewhere", question, begin_at, self._begin)

    def _show(self, roster: Roster) -> None:
        self._roster = roster
        self.tell("")
        self._form.show(roster, mine=range(MAX_PLAYERS), arranging=True)

    def _begin(self, place: Place[GameView]) -> None:
        header = place.view().recording.header
        last = pack_setup(header.setup)
        last |= {"dice": header.dice, "clock": header.clock or 0, "take_backs": header.take_backs}
        # TOML has no null.
        last["players"] = [{k: v for k, v in p.items() if v is not None} for p in last["players"]]
        self.app.change_settings(last_game=last)
        if self._rematch:
            self.dismiss(place)
        else:
            self.app.enter(place, replace=True)


def _last_roster(settings: Settings) -> Roster:
    last = settings.last_game
    try:
        setup = unpack_setup(last)
        if "swap" not in last["rules"]:  # nobody chose the old way, and this is a new game
            setup = replace(setup, rules=replace(setup.rules, swap=HouseRules().swap))
    except FoolError:
        setup = Setup(with_bots([Player(usual_name(settings))], [DEFAULT_LEVEL]))
    clock = last.get("clock")
    return replace(
        Roster.of(setup),
        dice="manual" if last.get("dice") == "manual" else "computer",
        clock=clock if type(clock) is int and clock in CLOCKS else None,
        take_backs=last.get("take_backs") is not False,
    )
