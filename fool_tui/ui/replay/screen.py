"""A game as a film: scrub, play, jump to the good parts, or take over."""

from bisect import bisect_left
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.timer import Timer

from engine import Refusal
from engine.errors import quote
from fool_tui.storage.recording import Recording
from fool_tui.table.pace import PACES
from fool_tui.ui.board.animation import Animator
from fool_tui.ui.board.chances import Chances, Reviewed, request_review
from fool_tui.ui.board.dice import DiceView
from fool_tui.ui.board.log import LogView
from fool_tui.ui.board.page import TablePage
from fool_tui.ui.board.scene import Scene
from fool_tui.ui.board.table_view import TableView
from fool_tui.ui.replay.keys import REPLAY_KEYS
from fool_tui.ui.replay.marks import KINDS, TURNING_POINT, Marks
from fool_tui.ui.replay.provenance import Audited, Provenance, problem_of
from fool_tui.ui.replay.timeline import Timeline
from fool_tui.ui.widgets.key_bar import KeyBar

_POLL = 0.25  # seconds between looks at a file that may still be growing
_QUICKEST = 0.05  # seconds an event


class ReplayScreen(TablePage):
    """With a `path`, an unfinished game is followed as it is written. No file is changed."""

    BINDINGS: ClassVar[list[BindingType]] = REPLAY_KEYS

    def __init__(
        self, recording: Recording, path: Path | None = None, at: int = 0, hints: bool = True
    ) -> None:
        super().__init__()
        self.recording = recording
        self.history = recording.history
        self.number = max(0, min(at, self.history.count))
        self._path, self._hints = path, hints
        self._marks = Marks()
        self._timeline = Timeline(self.history, self._marks)
        self._dice = DiceView()
        self._animator = Animator(self, self._show, lambda: self.app.congested())
        self._player: Timer | None = None
        self._chances: list[Chances] | None = None  # None until a review has been asked for
        self._wanted_turning_point = 0  # the way to jump, once the review is in
        self._provenance = Provenance(self, recording)
        self._live = False  # whether the file has been seen to grow, and may grow on

    def compose(self) -> ComposeResult:
        self.view = TableView(self.history, self.number, under_card=[self._dice])
        yield from (self.view, self._timeline, KeyBar())

    def on_mount(self) -> None:
        self._timeline.speed = self.app.speed or self.app.settings.speed
        self._take_stock()
        self.action_seek(self.number)
        if self.recording.problem:
            self.notify(problem_of(self.recording), severity="warning")
        self._provenance.check()
        if self._path and self.history.state.winner is None:
            self._follower = self.set_interval(_POLL, self._follow)

    @property
    def hints_allowed(self) -> bool:
        return self._hints or self.history.state.winner is not None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("chances", "report") or TURNING_POINT in parameters:
            return self.hints_allowed
        # Playing on from a network game under way would be a way round its rule on hints.
        return action != "play_on" or (self.hints_allowed and not self.app.guest)

    def on_timeline_dragged(self, message: Timeline.Dragged) -> None:
        self.action_seek(message.number)

    def on_log_view_picked(self, message: LogView.Picked) -> None:
        self.action_seek(message.number)

    def on_audited(self, message: Audited) -> None:
        self._provenance.take(message)
        self._take_stock()
        self._show(self.view.scene)

    def on_reviewed(self, message: Reviewed) -> None:
        self._chances = message.chances
        self._marks.numbers[TURNING_POINT] = list(message.turning_points)
        self.update_chances()
        if len(message.chances) > self.history.count and (way := self._wanted_turning_point):
            self._wanted_turning_point = 0
            self.action_jump(TURNING_POINT, way)

    def update_chances(self) -> None:
        """The bars read the review, so that they agree with the chart."""
        if self.chances_shown:
            self._review()
        chances = (self._chances or []) if self.chances_shown else None
        number = self.view.scene.number
        self.view.show_chances(chances[number] if chances and number < len(chances) else None)
        self._timeline.chances = chances
        self._timeline.redraw()

    def action_seek(self, number: int | None) -> None:
        if number is not None:
            self._pause()
            self.number = max(0, min(number, self.history.count))
            self.view.story.bottom = None
            self._animator.jump(self.history, self.number)

    def action_step(self, way: int) -> None:
        self.action_seek(self.number + way)

    def action_end(self) -> None:
        self.action_seek(self.history.count)

    def action_turn(self, way: int) -> None:
        number = self._marks.next(["turn"], self.number, way)
        self.action_seek(self.number + way * self.history.count if number is None else number)

    def action_jump(self, kind: str, way: int) -> None:
        if kind == TURNING_POINT and len(self._chances or ()) <= self.history.count:
            self._wanted_turning_point = way
            self._review()
            return
        number = self._marks.next([kind] if kind else KINDS, self.number, way)
        if number is None:
            self.notify(f"No {kind or 'mark'} {'after' if way > 0 else 'before'} this.", timeout=2)
        self.action_seek(number)

    def action_go_to(self) -> None:
        from fool_tui.ui.widgets.dialogs import Ask

        last = self.history.state.turn_number

        def go(text: str) -> None:
            if not text.strip().isdecimal() or not 1 <= int(text) <= last:
                raise Refusal(f"there is no turn {quote(text)}; type 1 to {last}")
            steps = self.history.steps
            self.action_seek(bisect_left(steps, int(text), key=lambda s: s.state.turn_number))

        self.app.push_screen(Ask("Go to turn", f"Which turn, from 1 to {last}?", go))

    def action_play(self) -> None:
        if self._timeline.playing:
            self.action_seek(self.number)
            return
        if self.number == self.history.count and self.history.state.winner is not None:
            self.action_seek(0)
        self._timeline.playing = True
        self._play_next()

    def action_speed(self, way: int, around: bool = False) -> None:
        speeds = list(PACES)
        index = speeds.index(self._timeline.speed) + way
        self._timeline.speed = speeds[
            index % len(speeds) if around else max(0, min(index, len(speeds) - 1))
        ]
        self._timeline.redraw()

    def action_log(self) -> None:
        from fool_tui.ui.replay.log import LogScreen

        self.action_seek(self.number)
        log = LogScreen(self.history, self.number, self.view.story.asides)
        self.app.push_screen(log, self.action_seek)

    def action_report(self) -> None:
        from fool_tui.ui.replay.report import ReportScreen

        self.action_seek(self.number)
        self.app.push_screen(ReportScreen(self.history), self.action_seek)

    def action_play_on(self) -> None:
        from fool_tui.storage.library import branch
        from fool_tui.table.home import home_place

        self.action_seek(self.number)
        if self.history.steps[self.number].state.winner is not None:
            self.notify("The game is over here. Step back to play on.")
            return
        with self.app.reporting():
            self.app.enter(home_place(branch(self.recording, self.number)))

    def _pause(self) -> None:
        self._timeline.playing = False
        if self._player:
            self._player.stop()

    def _play_next(self) -> None:
        if self.number == self.history.count:
            self._timeline.playing = False
            self._timeline.redraw()
            return
        self.number += 1
        pace = PACES[self._timeline.speed]
        self._animator.play(self.history, self.number, pace)
        pause = max(pace.pause_after(self.history.steps[self.number]), _QUICKEST)
        self._player = self.set_timer(pause, self._play_next)

    def _follow(self) -> None:
        recording, steps = self.recording, self.history.steps
        count, last, before = self.history.count, steps[-1], (recording.size, recording.problem)
        if self._path:
            recording.follow(self._path)
        if (recording.size, recording.problem) == before and steps[-1] is last:
            return
        grown = self.history.count >= count and steps[count] is last
        if not grown:
            self._marks = self._timeline.marks = Marks()
        self._chances = None
        self._live = self.history.state.winner is None
        self._provenance.check()
        self._take_stock()
        if self.number >= min(count, self.history.count) and not self._timeline.playing:
            self.number = self.history.count
        if grown:
            self._animator.play(self.history, self.number, PACES[self._timeline.speed])
            self._show(self.view.scene)
        else:
            self.action_seek(self.number)
        if self.history.state.winner is not None:
            self._follower.stop()

    def _take_stock(self) -> None:
        self._marks.extend(self.history.steps)
        self.view.story.asides = self._provenance.asides(self.app.look)

    def _review(self) -> None:
        if self._chances is None:
            self._chances = []
            request_review(self, self.history)

    def _show(self, scene: Scene) -> None:
        self.view.show(scene)
        self._dice.show(scene.dice, scene.rolling)
        self._timeline.number = scene.number
        remark = self._provenance.remark(scene.number)
        self._timeline.remark = "live" if self._live and remark in ("", "verified") else remark
        self.update_chances()
