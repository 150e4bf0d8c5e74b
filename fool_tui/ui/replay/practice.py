"""Try it again: the board stops before each of a player's mistakes, with the answer hidden."""

import asyncio
from collections.abc import Callable, Collection
from typing import ClassVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from engine.setup import MAX_PLAYERS
from fool_tui.analysis.choices import Decision, find_mistakes
from fool_tui.analysis.practice import Practice
from fool_tui.storage.recording import Recording
from fool_tui.ui.board.page import SCROLL_KEYS, TablePage
from fool_tui.ui.board.scene import offers_in, scene_at
from fool_tui.ui.board.table_view import TableView
from fool_tui.ui.replay.coach import weighed_offers
from fool_tui.ui.replay.keys import POINT_KEYS
from fool_tui.ui.theme.look import name_role
from fool_tui.ui.theme.rows import Row, clickable, spread, wrap
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.page import BACK, COMMANDS, HELP, QUIT, RULES, KeyBar
from fool_tui.ui.widgets.painted import Panel
from fool_tui.words.prompts import prompt


class PracticeScreen(TablePage):
    """It begins with one of `seats` if any of them made a mistake; by default, with a person.

    With `at`, the number of a mistake, it begins with that one.
    """

    DEFAULT_CSS = "PracticeScreen Panel { height: auto; }"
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
        self._practice = Practice()
        self._remark = "Looking for mistakes…"
        self._reason = ""  # for the choice that has just been answered
        self._quiz = Panel(self._paint_quiz)

    def compose(self) -> ComposeResult:
        self.view = TableView(self._history, 0)
        yield from (self.view, self._quiz, KeyBar())

    def on_mount(self) -> None:
        self.view.show(self.view.scene)
        in_background(self, self._find, lambda _: None, self._found, self.notify)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        practice = self._practice
        if action == "digit":
            return bool(practice.current and not practice.answered)
        if action == "next":
            return bool(practice.seats and (practice.answered or not practice.current))
        return action != "player" or len(practice.seats) > 1

    def _found(self, mistakes: list[Decision]) -> None:
        mistakes.sort(key=lambda one: one.number < self._at)
        first = [one.seat for one in mistakes if one.number == self._at]
        self._practice = Practice(mistakes, first or self._preferred)
        if not mistakes:
            self._remark = "Nobody made a mistake, so there is nothing to try again."
        elif not first and self._preferred and self._practice.seats[0] not in self._preferred:
            self.notify("You made no mistake, so here are another player's.")
        self._show()

    async def action_digit(self, digit: int) -> None:
        practice = self._practice
        if practice.current and digit <= len(practice.current.options):
            tried = practice.answer(practice.current.options[digit - 1])
            self._show()
            reason = await asyncio.to_thread(practice.reason)
            if self._practice.answered is tried:
                self._show(reason)

    def action_next(self) -> None:
        if self._practice.current:
            self._practice.go_on()
            self._show()
        elif self.app.screen is self:
            self.leave()

    def action_player(self) -> None:
        self._practice = self._practice.for_next_seat()
        self._show()

    def _find(self, report: Callable[[None], None]) -> list[Decision]:
        found = []
        for mistake in find_mistakes(self._recording):
            report(None)
            found.append(mistake)
        return found

    def _show(self, reason: str = "") -> None:
        practice, self._reason = self._practice, reason
        if decision := practice.current:
            tried = practice.answered
            offers = weighed_offers(tried) if tried else offers_in(decision.state)
            self.view.show(scene_at(self._history, decision.number - 1), offers=offers)
        else:
            self.view.show(self.view.scene)
        self._quiz.refresh(layout=True)
        self._quiz.redraw()
        self.refresh_bindings()

    def _paint_quiz(self, width: int, height: int) -> list[Row]:
        """The question and its options, then how the answer did, and at last the score."""
        look, practice, room = self.app.look, self._practice, width - 3
        if not practice.seats:
            rows = wrap([Segment(self._remark)], room)
        elif practice.current is None:
            rows = wrap([look.span(practice.score(), "accent")], room)
        else:
            rows = wrap(self._heading(practice, practice.current), room)
            rows += self._options(practice.current, practice.answered, room)
            rows += wrap([Segment(self._reason)], room) if self._reason else []
        role = name_role(self.setup, practice.seats[0]) if practice.seats else "road"
        return [[look.span("▌ ", role), *row] for row in rows]

    def _heading(self, practice: Practice, decision: Decision) -> Row:
        span = self.app.look.span
        count = span(f"Try {practice.place + 1} of {len(practice.mistakes)}. ", "accent")
        if tried := practice.answered:
            return [count, span(practice.feedback(), "bad" if tried.is_mistake else "good")]
        name = self.app.look.player(self.setup, decision.seat)
        return [count, name, Segment(f", {prompt(decision.state)}")]

    def _options(self, played: Decision, tried: Decision | None, width: int) -> list[Row]:
        look, rows, decision = self.app.look, [], tried or played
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
