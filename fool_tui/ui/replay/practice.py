"""Try it again: the board stops before each of a player's mistakes, with the answer hidden."""

import asyncio
from collections.abc import Callable, Collection
from typing import ClassVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size

from engine import History
from engine.setup import MAX_PLAYERS
from fool_tui.analysis.choices import Decision, find_mistakes
from fool_tui.analysis.practice import Practice, seats_to_try
from fool_tui.storage.recording import Recording
from fool_tui.ui.board.page import SCROLL_KEYS, TablePage
from fool_tui.ui.board.scene import offers_in, scene_at
from fool_tui.ui.board.table_view import TableView
from fool_tui.ui.replay.coach import weighed_offers
from fool_tui.ui.replay.keys import POINT_KEYS
from fool_tui.ui.theme.look import name_role
from fool_tui.ui.theme.rows import Row, clickable, spread, wrap
from fool_tui.ui.theme.sizes import is_narrow
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.page import BACK, COMMANDS, HELP, QUIT, RULES, KeyBar
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.prompts import prompt


class Quiz(Painted):
    """The question and its options, then how the answer did, and at last the score."""

    DEFAULT_CSS = "Quiz { height: auto; }"
    GROUND = "panel"

    def __init__(self, history: History) -> None:
        super().__init__()
        self._history = history
        self.practice: Practice | None = None
        self.notice = "Looking for mistakes…"
        self.reason = ""  # for the choice that has just been answered

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        mistakes = self.practice.mistakes if self.practice else []
        heading = 2 if is_narrow(viewport) else 1
        return (
            heading
            + len(self._reason(width - 3))
            + max([2, *(len(one.options) for one in mistakes)])
        )

    def paint(self, width: int, height: int) -> list[Row]:
        look, practice, room = self.look, self.practice, width - 3
        if practice is None:
            rows = wrap([Segment(self.notice)], room)
        elif practice.current is None:
            rows = wrap([look.span(practice.score(), "accent")], room)
        else:
            heading = self._heading(practice, practice.current, room)
            heading = heading[: height - len(practice.current.options)]
            rows = heading + self._options(practice.current, practice.answered, room)
            rows += self._reason(room)
        edge = look.span(
            "▌ ", name_role(self._history.setup, practice.seat) if practice else "road"
        )
        return [[edge, *row] for row in rows + [[]] * height]

    def _reason(self, width: int) -> list[Row]:
        is_answered = self.practice and self.practice.answered
        return wrap([Segment(self.reason)], width) if is_answered and self.reason else []

    def _heading(self, practice: Practice, decision: Decision, width: int) -> list[Row]:
        look, state = self.look, decision.state
        count = look.span(f"Try {practice.place + 1} of {len(practice.mistakes)}. ", "accent")
        if tried := practice.answered:
            words = [look.span(practice.feedback(), "bad" if tried.is_mistake else "good")]
        else:
            setup, seat = state.setup, decision.seat
            name = look.span(setup.names[seat], name_role(setup, seat))
            words = [name, Segment(f", {prompt(state)}")]
        return wrap([count, *words], width)

    def _options(self, played: Decision, tried: Decision | None, width: int) -> list[Row]:
        look, rows, decision = self.look, [], tried or played
        for digit, option in enumerate(decision.options, 1):
            words = [look.span(f"{digit} ", "accent"), Segment(f"{option.label} ")]
            words.append(look.span(option.outcome, "dim"))
            tags = {
                "yours": option is decision.taken,
                "played": option is played.taken,
                "best": option is decision.best,
            }
            told = f" {', '.join(filter(tags.get, tags))} {option.chance:.1%}"
            right = [look.span(told, "good" if tags["best"] else None)]
            rows.append(clickable(spread(words, right if tried else [], width), f"digit({digit})"))
        return rows


class PracticeScreen(TablePage):
    """It begins with one of `seats` if any of them made a mistake; by default, with a person.

    With `at`, the number of a mistake, it begins with that one.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "digit(1)", "Choose", key_display="1 2 3", tooltip="Choose that option"),
        *(Binding(str(digit), f"digit({digit})", show=False) for digit in range(2, MAX_PLAYERS)),
        Binding("enter,space", "next", "Next", key_display="Enter", tooltip="Go on"),
        Binding("p", "player", "Another player", tooltip="Try another player's mistakes"),
        *POINT_KEYS,
        *SCROLL_KEYS,
        QUIT,
        RULES,
        BACK,
        HELP,
        COMMANDS,
    ]

    def __init__(self, recording: Recording, seats: Collection[int] = (), at: int = 0) -> None:
        super().__init__()
        self._recording = recording.snapshot()  # the game may go on or be taken back meanwhile
        self._history = self._recording.history
        players = enumerate(self._history.setup.players)
        self._preferred = seats or [seat for seat, player in players if not player.bot]
        self._at = at
        self._mistakes: list[Decision] = []
        self._seats: list[int] = []
        self._quiz = Quiz(self._history)

    def compose(self) -> ComposeResult:
        self.view = TableView(self._history, 0)
        yield from (self.view, self._quiz, KeyBar())

    def on_mount(self) -> None:
        self.view.show(self.view.scene)
        in_background(self, self._find, lambda _: None, self._found, self.notify)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        practice = self._quiz.practice
        if action == "digit":
            return bool(practice and practice.current and not practice.answered)
        if action == "next":
            return bool(practice and (practice.answered or not practice.current))
        return action != "player" or len(self._seats) > 1

    def _found(self, mistakes: list[Decision]) -> None:
        self._mistakes = sorted(mistakes, key=lambda one: one.number < self._at)
        first = [one.seat for one in self._mistakes if one.number == self._at]
        self._seats = seats_to_try(self._mistakes, first or self._preferred)
        if not self._seats:
            self._quiz.notice = "Nobody made a mistake, so there is nothing to try again."
        elif not first and self._preferred and self._seats[0] not in self._preferred:
            self.notify("You made no mistake, so here are another player's.")
        self._begin()

    async def action_digit(self, digit: int) -> None:
        practice = self._quiz.practice
        if practice and practice.current and digit <= len(practice.current.options):
            practice.answer(practice.current.options[digit - 1])
            self._quiz.reason = ""
            self._show()
            self._quiz.reason = await asyncio.to_thread(practice.reason)
            self._show()

    def action_next(self) -> None:
        if (practice := self._quiz.practice) and practice.current:
            practice.go_on()
            self._show()
        elif self.app.screen is self:
            self.leave()

    def action_player(self) -> None:
        self._seats.append(self._seats.pop(0))
        self._begin()

    def _find(self, report: Callable[[None], None]) -> list[Decision]:
        found = []
        for mistake in find_mistakes(self._recording):
            report(None)
            found.append(mistake)
        return found

    def _begin(self) -> None:
        if self._seats:
            self._quiz.practice = Practice(self._mistakes, self._seats[0])
        self._show()

    def _show(self) -> None:
        practice = self._quiz.practice
        if practice and (decision := practice.current):
            tried = practice.answered
            offers = weighed_offers(tried) if tried else offers_in(decision.state)
            self.view.show(scene_at(self._history, decision.number - 1), offers=offers)
        else:
            self.view.show(self.view.scene)
        self._quiz.refresh(layout=True)
        self._quiz.redraw()
        self.refresh_bindings()
