"""The win."""

from random import Random
from typing import ClassVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button

from engine import History
from engine import happenings as h
from engine.cards import CARD_AT, WORLD
from engine.standings import standings
from fool_tui.ui.theme.pictures import PICTURE_HEIGHT, PICTURE_WIDTH, picture
from fool_tui.ui.theme.rows import Row, centre, fit, shorten, spread
from fool_tui.ui.widgets.page import BACK, QUIT, Dialog, sheet
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.phrases import counted

_PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_TWINKLES = 8


class Podium(Painted):
    DEFAULT_CSS = "Podium { height: 14; }"

    def __init__(self, history: History) -> None:
        super().__init__()
        self._state = history.state
        self._twinkle = 0
        happenings = [happening for step in history.steps for happening in step.happenings]
        cards = sum(isinstance(one, h.TileActed) and one.tile in CARD_AT for one in happenings)
        duels = sum(isinstance(one, h.DuelBegan) for one in happenings)
        counts = {"turn": self._state.turn_number, "card": cards, "duel": duels}
        self._summary = " · ".join(counted(n, what) for what, n in counts.items())

    def twinkle(self) -> None:
        self._twinkle += 1
        self.redraw()

    def paint(self, width: int, height: int) -> list[Row]:
        look, state = self.look, self._state
        order = standings(state)
        name = shorten(state.setup.names[order[0]], width - 16)
        title = [look.span("✦ ", "accent"), look.span(name, f"name{order[0]}")]
        title.append(look.span(" wins! ✦", "accent"))
        table: list[Row] = [[]] * ((PICTURE_HEIGHT - len(order)) // 2)
        for place, seat in zip(_PLACES, order, strict=False):
            player = state.setup.players[seat]
            left = [look.span(f"{place} ", "dim"), look.token(seat, player)]
            left.append(look.span(f" {player.name}", f"name{seat}"))
            where = "home" if seat == state.winner else f"tile {state.pawns[seat].tile}"
            table.append(spread(left, [look.span(f" {where}", "dim")], width - PICTURE_WIDTH - 12))
        rows = [self._confetti(width, 0), self._confetti(width, 1), centre(title, width), []]
        for art, line in zip(picture(WORLD, look), table + [[]] * PICTURE_HEIGHT, strict=False):
            rows.append([Segment("    "), *art, Segment("    "), *line])
        summary = centre([look.span(self._summary, "dim")], width)
        return [*rows, [], summary, self._confetti(width, 2), self._confetti(width, 3)]

    def _confetti(self, width: int, line: int) -> Row:
        rng = Random(4 * self._twinkle + line)
        row = []
        for _ in range(width // 5):
            spark = (" " * int(rng.random() * 5) + "✦··"[int(rng.random() * 3)]).ljust(5)
            row.append(self.look.span(spark, f"name{int(rng.random() * 5)}"))
        return fit(row, width)


class VictoryScreen(Dialog[str]):
    """Dismisses with "rematch", "replay", "report" or "leave", or None to look at the board."""

    # Nothing has the focus, so that a Space or Enter meant for the dice starts nothing.
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "wish('rematch')"),
        Binding("v", "wish('replay')"),
        Binding("a", "wish('report')"),
        Binding("m", "wish('leave')"),
        Binding("left", "app.focus_previous"),
        Binding("right", "app.focus_next"),
        BACK,
        QUIT,
    ]

    def __init__(self, history: History, rematch: bool) -> None:
        super().__init__()
        self._podium = Podium(history)
        self._wishes = {"rematch": "r Rematch"} if rematch else {}
        self._wishes |= {"replay": "v Replay", "report": "a Analysis"}

    def compose(self) -> ComposeResult:
        self._wishes["leave"] = "m Lobby" if self.app.guest else "m Menu"
        buttons = [Button(label, id=wish) for wish, label in self._wishes.items()]
        buttons.append(Button("Esc Board"))
        yield sheet("The journey ends", self._podium, Horizontal(*buttons, classes="buttons"))

    def on_mount(self) -> None:
        if self.app.pace.beat:
            self.set_interval(self.app.pace.beat / 2, self._podium.twinkle, repeat=_TWINKLES)

    def action_wish(self, wish: str) -> None:
        if wish in self._wishes:
            self.finish(wish)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.finish(event.button.id)
