"""After a game: each player's luck and mistakes, and the moments that mattered most."""

from collections.abc import Callable, Collection
from typing import ClassVar, NamedTuple

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from engine import History
from engine.odds import Review
from fool_tui.analysis.choices import Decision, costliest
from fool_tui.analysis.wording import Moment, dice_and_choices, moments, review_of, settled
from fool_tui.storage.recording import Recording
from fool_tui.ui.replay.practice import PracticeScreen
from fool_tui.ui.theme.rows import Row, fit, shorten, spread, to_text, wrap
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.guarded_list import GuardedList
from fool_tui.ui.widgets.page import QUIT, Dialog, sheet
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.colours import colours_of
from fool_tui.words.narrator import Sentence
from fool_tui.words.phrases import luck_in_words, percent

_WIDTH, _NARROW = 72, 54
_NAME = 18
_ARM = 14  # of a luck bar, each way
_STORY_LINES = 2
_MOST_ENTRIES = 6
_WORKING = "Looking back over the game…"


class Findings(NamedTuple):
    review: Review
    mistakes: list[tuple[Decision, str]]  # each with its reason
    moments: list[Moment]


class Scores(Painted):
    def __init__(self, history: History) -> None:
        super().__init__()
        self._players = history.setup.players
        self.review: Review | None = None
        self.styles.height = len(self._players) + 1

    def paint(self, width: int, height: int) -> list[Row]:
        look, review = self.look, self.review
        names = min(_NAME, width - 30)
        arm = min(_ARM, (width - names - 31) // 2)
        bars = 2 * arm + 3 if arm > 0 else 0
        titles = f"{'dice':>{names + 16}}{'':{bars}}{'mistakes':>13}"
        rows = [[look.span(titles, "accent")]]
        colours = colours_of(self._players)
        for seat, player in enumerate(self._players):
            name = fit([look.span(f" {player.name}", f"name{colours[seat]}")], names)
            rows.append([look.token(player, colours[seat]), *name])
            if review:
                luck, mistakes = review.luck[seat], 100 * review.mistakes[seat]
                cost = f"{mistakes:.1f} points" if mistakes else "none"
                bar = "━" * round(arm * abs(luck) / max(0.25, *map(abs, review.luck)))
                drawn = [
                    look.span((bar if luck < 0 else "").rjust(arm + 2), "bad"),
                    look.span("│", "road"),
                    look.span((bar if luck > 0 else "").ljust(arm), "good"),
                ]
                rows[-1] += [
                    Segment(f"{luck_in_words(luck):>13}"),
                    *(drawn if bars else ()),
                    look.span(f"{cost:>13}", "bad" if mistakes else "dim"),
                ]
        return rows


class ReportScreen(Dialog[int]):
    """Dismisses with the event number of the mistake or the moment that is picked.

    `seats` are the reader's own, and `review` saves the work if the game has one already.
    """

    DEFAULT_CSS = "ReportScreen OptionList { height: auto; padding: 0; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "watch", "Go there", priority=True),
        Binding("y", "practise", "Try it again"),
        *(Binding(str(place + 1), f"pick({place})", show=False) for place in range(_MOST_ENTRIES)),
        Binding("escape", "back", "Close"),
        QUIT,
    ]

    def __init__(
        self, recording: Recording, seats: Collection[int] = (), review: Review | None = None
    ) -> None:
        super().__init__()
        self._recording = recording.snapshot()  # the game may go on or be taken back meanwhile
        self._history = self._recording.history
        self._seats, self._review = seats, review
        self._findings: Findings | None = None
        self._numbers: list[int] = []  # the event of each entry in the list
        self._scores = Scores(self._history)
        self._verdict = Static(_WORKING, markup=False)
        self._list = GuardedList(compact=True)

    def compose(self) -> ComposeResult:
        narrow = self.app.size.width < _NARROW
        frame = sheet("Luck and mistakes", self._scores, self._verdict, self._list)
        frame.styles.width, frame.styles.padding = _WIDTH + 6, (0, 1 if narrow else 2)
        yield frame

    def on_mount(self) -> None:
        in_background(self, self._look_back, self._verdict.update, self._take, self.notify)

    def on_resize(self, event: object) -> None:
        self._fill()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "practise":
            return bool(self._findings and self._findings.mistakes)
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
        recording, count = self._recording, len(self._history.steps)
        if self._review:
            review = settled(recording, self._review)
        else:
            review = review_of(recording, lambda done, _: tell(f"{_WORKING} {done / count:.0%}"))
        mistakes = [(one, one.reason) for one in costliest(recording, review.verdicts)]
        return Findings(review, mistakes, moments(self._history, review))

    def _take(self, findings: Findings) -> None:
        self._findings, self._scores.review = findings, findings.review
        self._scores.redraw()
        verdict = "".join(dice_and_choices(findings.review, self._history.setup.names)[:1])
        self._verdict.update(verdict if self._history.count else "Nothing has happened yet.")
        self._fill()
        self.refresh_bindings()

    def _fill(self) -> None:
        """The list, for the width that there is. It scrolls by itself, under the scores."""
        if self._findings is None:
            return
        size, highlighted = self.app.size, self._list.highlighted
        width = min(_WIDTH, size.width - 7) - 3
        self._numbers.clear()
        self._list.clear_options()

        def add_heading(title: str) -> None:
            self._list.add_option(
                Option(to_text([self.app.look.span(title, "accent")]), disabled=True)
            )

        def add_entry(about: Decision | Moment, title: str, more: list[Row]) -> None:
            place, turn = len(self._numbers), Segment(f" turn {about.turn} ")
            first, *rest = wrap([Segment(title, Style(bold=True))], width - turn.cell_length)
            rows = [[Segment(f" {place + 1} "), *spread(first, [turn], width)]]
            rows += [[Segment("   "), *row] for row in (*rest, *more)]
            self._list.add_option(Option(Text("\n").join(map(to_text, rows)), id=str(place)))
            self._numbers.append(about.number)

        if self._findings.mistakes:
            add_heading("The costliest choices")
        for mistake, reason in self._findings.mistakes:
            add_entry(mistake, mistake.account, wrap([Segment(reason)], width - 2))
        if self._findings.moments:
            add_heading("The moments that mattered most")
        for moment in self._findings.moments:
            name = shorten(self._history.setup.names[moment.seat], _NAME)
            change = f"{name} {percent(moment.before)} → {percent(moment.after)}"
            add_entry(moment, change, self._story(moment.story, width - 2))
        self._list.styles.max_height = size.height - len(self._history.setup.players) - 7
        self._list.highlighted = (highlighted or 1) if self._numbers else None

    def _story(self, story: list[Sentence], width: int) -> list[Row]:
        """The sentences that fit: asides go first, then moves, and the first and last stay."""
        names = [shorten(name, _NAME) for name in self._history.setup.names]
        for dropped in ((), ("note",), ("note", "move")):
            kept = [
                line for line in story if line.tone not in dropped or line in (story[0], story[-1])
            ]
            rows = wrap([Segment(" ".join(line.text(names) for line in kept))], width)
            if len(rows) <= _STORY_LINES:
                return rows
        return [*rows[: _STORY_LINES - 1], [*rows[_STORY_LINES - 1], Segment("…")]]
