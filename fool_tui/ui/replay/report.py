"""After a game: each player's luck and mistakes, and the moments that mattered most."""

from dataclasses import dataclass
from itertools import takewhile
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import Button, OptionList, Static
from textual.worker import get_current_worker

from engine import History
from engine.odds import Review
from engine.odds.hindsight import TURNING_POINTS, judge, sum_up
from engine.setup import MAX_PLAYERS
from fool_tui.analysis.wording import EXPLANATION, Moment, moments, percent, points
from fool_tui.ui.theme.rows import Row, fit, shorten, spread, to_text, wrap
from fool_tui.ui.widgets.page import BACK, QUIT, Dialog, sheet
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.narrator import Sentence

_WIDTH = 72
_NAME = 18
_ARM = 14  # of a luck bar, each way
_STORY_LINES = 2


class Scores(Painted):
    def __init__(self, history: History) -> None:
        super().__init__()
        self._players = history.setup.players
        self.review: Review | None = None
        self.styles.height = len(self._players) + 1

    def paint(self, width: int, height: int) -> list[Row]:
        look, review = self.look, self.review
        titles = f"{'luck':>{_NAME + 11}}{'':{2 * _ARM + 3}}{'mistakes':>10}"
        rows = [[look.span(titles, "accent")]]
        for seat, player in enumerate(self._players):
            name = fit([look.span(f" {player.name}", f"name{seat}")], _NAME)
            rows.append([look.token(seat, player), *name])
            if review:
                luck, mistakes = review.luck[seat], 100 * review.mistakes[seat]
                bar = "━" * round(_ARM * abs(luck) / max(0.25, *map(abs, review.luck)))
                rows[-1] += [
                    Segment(f"{points(luck):>8}  "),
                    look.span((bar if luck < 0 else "").rjust(_ARM), "bad"),
                    look.span("│", "road"),
                    look.span((bar if luck > 0 else "").ljust(_ARM), "good"),
                    look.span(f"{mistakes:>10.1f}", "bad" if mistakes >= 1 else "dim"),
                ]
        return rows


class ReportScreen(Dialog[int]):
    """Dismisses with the event number of the moment that is picked."""

    DEFAULT_CSS = f"""
    ReportScreen OptionList {{ height: {TURNING_POINTS * (_STORY_LINES + 1)}; padding: 0; }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(place + 1), f"pick({place})") for place in range(TURNING_POINTS)),
        BACK,
        QUIT,
    ]

    @dataclass
    class Reviewed(Message):
        review: Review

    def __init__(self, history: History) -> None:
        super().__init__()
        self._history = history.snapshot()  # the game may go on or be taken back meanwhile
        self._moments: list[Moment] = []
        self._scores = Scores(history)
        self._heading = Static("Looking back over the game…", classes="heading")
        # A full table leaves no line to spare.
        self._heading.set_class(len(history.setup.players) < MAX_PLAYERS, "gap")
        self._list = OptionList(compact=True)

    def compose(self) -> ComposeResult:
        buttons = Button("Enter Watch it", id="watch"), Button("Esc Close")
        frame = sheet(
            "Luck, mistakes and turning points",
            self._scores,
            Static(EXPLANATION, classes="note"),
            self._heading,
            self._list,
            Horizontal(*buttons, classes="buttons"),
        )
        frame.styles.width, frame.styles.padding = _WIDTH + 6, (0, 2)
        yield frame

    def on_mount(self) -> None:
        self.run_worker(self._review, thread=True)

    def on_report_screen_reviewed(self, event: Reviewed) -> None:
        self._scores.review = event.review
        self._scores.redraw()
        self._moments = moments(self._history, event.review)
        found = "The moments that mattered most" if self._moments else "Nothing has happened yet."
        self._heading.update(found)
        self._list.set_options([self._entry(*each) for each in enumerate(self._moments, 1)])
        self._list.highlighted = 0

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_pick(event.option_index)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "watch":
            self.action_pick(self._list.highlighted or 0)
        else:
            self.finish(None)

    def action_pick(self, place: int) -> None:
        if place < len(self._moments):
            self.finish(self._moments[place].number)

    def _review(self) -> None:
        steps, worker = self._history.steps, get_current_worker()
        verdicts = list(takewhile(lambda _: not worker.is_cancelled, judge(steps)))
        if len(verdicts) == len(steps):
            self.post_message(self.Reviewed(sum_up(steps, verdicts)))

    def _entry(self, place: int, moment: Moment) -> Text:
        name = shorten(self._history.setup.names[moment.seat], _NAME)
        change = f"{name} {percent(moment.before)} → {percent(moment.after)}"
        left = [Segment(f" {place}  "), Segment(change, Style(bold=True))]
        rows = [spread(left, [Segment(f"turn {moment.turn}, event {moment.number} ")], _WIDTH)]
        rows += [[Segment("    "), *row] for row in self._story(moment.story)]
        return Text("\n").join(map(to_text, [*rows, [], []][: _STORY_LINES + 1]))

    def _story(self, story: list[Sentence]) -> list[Row]:
        """The sentences that fit: asides go first, then moves, and the first and last stay."""
        names = [shorten(name, _NAME) for name in self._history.setup.names]
        for dropped in ((), ("note",), ("note", "move")):
            kept = [
                line for line in story if line.tone not in dropped or line in (story[0], story[-1])
            ]
            rows = wrap([Segment(" ".join(line.text(names) for line in kept))], _WIDTH - 6)
            if len(rows) <= _STORY_LINES:
                return rows
        return [*rows[: _STORY_LINES - 1], [*rows[_STORY_LINES - 1], Segment("…")]]
