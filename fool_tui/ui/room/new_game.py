"""Setting up a game at this terminal."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.widgets import Button, Label, Static

from engine import Board, FoolError, Player, Setup
from engine.setup import BOT_LEVELS, DEFAULT_LEVEL, MAX_NAME, MAX_PLAYERS, PAWNS
from fool_tui.storage.errors import SaveError
from fool_tui.storage.library import named_path
from fool_tui.storage.records import pack_setup, unpack_setup
from fool_tui.table.local import LocalTable
from fool_tui.table.seating import BOT_NAMES, DEFAULT_NAME, bot_name, with_bots
from fool_tui.ui.game.screen import GameScreen
from fool_tui.ui.room.game_form import PAWN_LABELS, GameForm
from fool_tui.ui.widgets.dialogs import Ask
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import BACK, FORM_KEYS, HELP, Page, sheet
from fool_tui.ui.widgets.picker import Picker, field
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.phrases import sentence

_KINDS = {"empty": "empty", "person": "person"} | {level: f"{level} bot" for level in BOT_LEVELS}
_DICE = {"computer": "The computer throws.", "manual": "You throw real dice, and type the faces."}


class SeatRow(HorizontalGroup):
    DEFAULT_CSS = "SeatRow TextBox { margin-right: 1; }"

    def __init__(self, seat: int, player: Player | None) -> None:
        super().__init__(id=f"seat-{seat + 1}")
        self._seat = seat
        self.kind = Picker(_KINDS, (player.bot or "person") if player else "empty")
        self.box = TextBox(player.name if player else "", limit=MAX_NAME, placeholder="name")
        self.pawn = Picker(PAWN_LABELS, player.pawn if player else PAWNS[seat])
        self.fit_kind()

    @property
    def taken(self) -> bool:
        return self.kind.value != "empty"

    def compose(self) -> ComposeResult:
        yield from (
            Label(f"Seat {self._seat + 1}", classes="label"),
            self.kind,
            self.box,
            self.pawn,
        )

    def fit_kind(self) -> None:
        self.box.visible = self.pawn.visible = self.taken

    def player(self) -> Player:
        bot = self.kind.value if self.kind.value in BOT_LEVELS else None
        return Player(self.box.value, pawn=self.pawn.value, bot=bot)


class NewGameScreen(Page[None]):
    AUTO_FOCUS = "#start"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "start", "Start", priority=True, tooltip="Start the game"),
        *FORM_KEYS,
        BACK,
        HELP,
    ]

    def __init__(self, board: Board | None = None) -> None:
        super().__init__()
        self._board = board
        self._problem = Static(markup=False, classes="problem gap")

    def compose(self) -> ComposeResult:
        last = self.app.settings.last_game
        try:
            setup = unpack_setup(last)
        except FoolError:
            setup = Setup(with_bots([Player(DEFAULT_NAME)], [DEFAULT_LEVEL]))
        players = [*setup.players, *[None] * MAX_PLAYERS][:MAX_PLAYERS]
        self._seats = [SeatRow(seat, player) for seat, player in enumerate(players)]
        self._game = GameForm(self._board or setup.board, setup.rules)
        dice = "manual" if last.get("dice") == "manual" else "computer"
        self._dice = Picker({"computer": "computer", "manual": "real"}, dice, "dice", _DICE)
        buttons = Button("Start the journey", id="start"), Button("Back", id="back")
        form = sheet(
            "New game",
            *self._seats,
            self._game.add_class("gap"),
            field("Dice", self._dice),
            self._problem,
            Horizontal(*buttons, classes="buttons"),
        )
        yield Vertical(form, classes="centred")
        yield KeyBar()

    def on_picker_changed(self, event: Picker.Changed) -> None:
        self._problem.update("")
        row = event.picker.parent
        if not isinstance(row, SeatRow):
            return
        others = [other for other in self._seats if other is not row and other.taken]
        if event.picker is row.kind:
            row.fit_kind()
            self._suggest(row, others)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.action_start()

    def action_start(self) -> None:
        if self.focused and self.focused.id == "back":
            self.action_back()
            return
        try:
            players = [row.player() for row in self._seats if row.taken]
            setup = Setup(players, self._game.board, self._game.rules)
            self._begin(LocalTable.new(setup, dice=self._dice.value))
        except SaveError as error:
            self._start_elsewhere(setup, error)
        except FoolError as error:
            self._problem.update(sentence(error))

    def _suggest(self, row: SeatRow, others: list[SeatRow]) -> None:
        """A seat that has just been filled gets a name and a pawn that nobody has."""
        stand_in = f"Player {self._seats.index(row) + 1}"
        if row.box.value in ("", stand_in, *BOT_NAMES):
            is_bot = row.kind.value in BOT_LEVELS
            row.box.value = bot_name(other.box.value for other in others) if is_bot else stand_in
        pawns = {other.pawn.value for other in others}
        if row.pawn.value in pawns:
            row.pawn.show(next(pawn for pawn in PAWNS if pawn not in pawns))

    def _start_elsewhere(self, setup: Setup, error: SaveError) -> None:
        tables: list[LocalTable] = []

        def create(name: str) -> None:
            tables.append(LocalTable.new(setup, dice=self._dice.value, path=named_path(name)))

        ask = Ask("Save elsewhere", f"{sentence(error)}.\n\nA path to record the game in:", create)
        self.app.push_screen(ask, lambda _: self._begin(tables[0]) if tables else None)

    def _begin(self, table: LocalTable) -> None:
        last = pack_setup(table.history.setup)
        last["dice"] = self._dice.value
        # TOML has no null.
        last["players"] = [{k: v for k, v in p.items() if v is not None} for p in last["players"]]
        self.app.change_settings(last_game=last)
        self.app.switch_screen(GameScreen(table))
