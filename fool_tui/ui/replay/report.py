"""After a game: each player's luck and mistakes, and the moments that mattered most."""

from collections.abc import Callable, Collection
from typing import ClassVar

from rich.segment import Segment
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from engine.odds import Review
from fool_tui.analysis.wording import (
    Highlight,
    dice_and_choices,
    highlights,
    review_of,
)
from fool_tui.storage.recording import Recording
from fool_tui.ui.replay.practice import PracticeScreen
from fool_tui.ui.theme.rows import Row, fit
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.guarded_list import GuardedList
from fool_tui.ui.widgets.page import QUIT, Dialog, sheet
from fool_tui.ui.widgets.painted import Drawing
from fool_tui.words.colours import colours_of
from fool_tui.words.phrases import luck_in_words

_NAME = 18
_ARM = 14  # of a luck bar, each way
_MOST_ENTRIES = 6
_WORKING = "Looking back over the game…"

Findings = tuple[Review, dict[str, list[Highlight]]]


class ReportScreen(Dialog[int]):
    """Dismisses with the event number of what is picked. `seats` are the reader's own."""

    DEFAULT_CSS = """
    ReportScreen Drawing { height: auto; }
    ReportScreen OptionList { height: 1fr; padding: 0; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "watch", "Go there", priority=True),
        Binding("y", "practise", "Try it again"),
        *(Binding(str(place + 1), f"pick({place})", show=False) for place in range(_MOST_ENTRIES)),
        Binding("escape", "back", "Close"),
        QUIT,
    ]

    def __init__(self, recording: Recording, seats: Collection[int] = ()) -> None:
        super().__init__()
        self._recording = recording.snapshot()  # the game may go on or be taken back meanwhile
        self._setup, self._seats = recording.header.setup, seats
        self._review: Review | None = None
        self._numbers: list[int] = []  # the event of each entry in the list
        self._scores = Drawing(self._paint_scores)
        self._verdict = Static(_WORKING, markup=False)
        self._list = GuardedList(compact=True)

    def compose(self) -> ComposeResult:
        frame = sheet("Luck and mistakes", self._scores, self._verdict, self._list)
        frame.styles.width, frame.styles.max_height = 78, 24 + len(self._setup.players)
        yield frame.add_class("tall")

    def on_mount(self) -> None:
        in_background(self, self._look_back, self._verdict.update, self._take, self.notify)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "practise":
            return bool(self._review and any(self._review.mistakes))
        return action != "watch" or bool(self._numbers)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_pick(int(event.option_id or 0))

    def action_watch(self) -> None:
        self._list.action_select()

    def action_pick(self, place: int) -> None:
        if place < len(self._numbers):
            self.finish(self._numbers[place])

    def action_practise(self) -> None:
        self.app.push_screen(PracticeScreen(self._recording, self._seats))

    def _look_back(self, tell: Callable[[str], None]) -> Findings:
        count = len(self._recording.history.steps)
        review = review_of(self._recording, lambda done, _: tell(f"{_WORKING} {done / count:.0%}"))
        return review, highlights(self._recording, review)

    def _take(self, findings: Findings) -> None:
        self._review, sections = findings
        self._scores.redraw()
        verdict = "".join(dice_and_choices(self._review, self._setup.names)[:1])
        has_begun = self._recording.history.count
        self._verdict.update(verdict if has_begun else "Nothing has happened yet.")
        for heading, entries in sections.items():
            self._list.add_option(Option(Text(heading, self.app.look["accent"]), disabled=True))
            for place, (number, title, story) in enumerate(entries, len(self._numbers)):
                entry = Table.grid(padding=(0, 1))
                entry.add_row(f" {place + 1}", Text.assemble((title, "bold"), "\n", story))
                self._list.add_option(Option(entry, id=str(place)))
                self._numbers.append(number)
        self._list.action_first()
        self.refresh_bindings()

    def _paint_scores(self, width: int, height: int) -> list[Row]:
        look, review, players = self.app.look, self._review, self._setup.players
        names = min(_NAME, max(width - 30, 0))
        arm = min(_ARM, (width - names - 31) // 2)
        bars = 2 * arm + 3 if arm > 0 else 0
        rows = [[look.span(f"{'dice':>{names + 16}}{'':{bars}}{'mistakes':>13}", "accent")]]
        for seat, (player, colour) in enumerate(zip(players, colours_of(players), strict=True)):
            name = fit([look.span(f" {player.name}", f"name{colour}")], names)
            rows.append(row := [look.token(player, colour), *name])
            if review:
                luck, mistakes = review.luck[seat], 100 * review.mistakes[seat]
                row.append(Segment(f"{luck_in_words(luck):>13}"))
                if bars:
                    bar = "━" * round(arm * abs(luck) / max(0.25, *map(abs, review.luck)))
                    row.append(look.span((bar if luck < 0 else "").rjust(arm + 2), "bad"))
                    row.append(look.span("│", "road"))
                    row.append(look.span((bar if luck > 0 else "").ljust(arm), "good"))
                cost = f"{mistakes:.1f} points" if mistakes else "none"
                row.append(look.span(f"{cost:>13}", "bad" if mistakes else "dim"))
        return rows
