"""A game as a film: scrub, play, jump to the good parts, or take over."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import clamp
from textual.timer import Timer

from engine.happenings import TurnBegan
from fool_tui.library.summary import audit
from fool_tui.storage.errors import show_path
from fool_tui.storage.notes import NO_NOTES, read_notes, write_note
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.story import find_turn
from fool_tui.table.pace import PACES
from fool_tui.ui.board.animation import Animator
from fool_tui.ui.board.page import TablePage
from fool_tui.ui.board.scene import Scene, scene_at
from fool_tui.ui.board.table_view import TableView
from fool_tui.ui.replay.coach import Coach, CoachCard, CoachStrip
from fool_tui.ui.replay.keys import REPLAY_KEYS
from fool_tui.ui.replay.log import LogScreen
from fool_tui.ui.replay.marks import KINDS, MISTAKE, NOTE, TURNING_POINT, Marks
from fool_tui.ui.replay.provenance import bot_tags, log_asides, problem_of, proof_word
from fool_tui.ui.replay.reviewer import Reviewer
from fool_tui.ui.replay.timeline import Timeline
from fool_tui.ui.widgets.background import work_aside
from fool_tui.ui.widgets.dialogs import Ask, ask_for
from fool_tui.ui.widgets.page import KeyBar
from fool_tui.words.phrases import sentence

if TYPE_CHECKING:
    from fool_tui.lan.log.audit import Proof

_POLL = 0.25  # seconds between looks at a file that may still be growing
_QUICKEST = 0.05  # seconds an event
_REVIEWED_UNASKED = 2_000  # events; a longer game is reviewed only when a key needs it
_SHORT_LOG = 2  # lines


class ReplayScreen(TablePage):
    """With a `path`, an unfinished game is followed as it is written. No file is changed."""

    BINDINGS: ClassVar[list[BindingType]] = REPLAY_KEYS

    def __init__(
        self, recording: Recording, path: Path | None = None, at: int = 0, hints: bool = True
    ) -> None:
        super().__init__()
        self.recording = recording
        self.history = recording.history
        self.number = clamp(at, 0, self.history.count)
        self._path, self._hints = path, hints and not recording.header.daily
        self._marks = Marks()
        self._notes = NO_NOTES
        self._reviewer = Reviewer(self, recording, self._judged)
        self._coach = Coach(self, recording, lambda: self._show(self.view.scene))
        self._card, self._strip = CoachCard(scene_at(self.history, self.number)), CoachStrip()
        self._timeline = Timeline(self.history, self._marks, self._reviewer)
        self._animator = Animator(self, self._show)
        self._player: Timer | None = None
        self._wanted_jump: tuple[str, int] | None = None  # to make once the review has got there
        self._teaching = False  # not until the first picture is drawn, which it would delay
        self._proof: Proof | None = None
        self._live = False  # whether the file has been seen to grow, and may grow on

    def compose(self) -> ComposeResult:
        self.view = TableView(self.history, self.number, self._strip, self._card)
        yield from (self.view, self._timeline, KeyBar())

    def on_mount(self) -> None:
        self._timeline.speed = self.app.speed or self.app.settings.speed
        self._timeline.shows_chances = self.hints_allowed and self.app.settings.chances
        self._take_stock()
        self.action_look_back(self.number)
        # Through the app, which at its start holds back frames but not what is to follow them.
        self.app.call_later(self.call_after_refresh, self._begin_teaching)
        if self.recording.problem:
            self.notify(problem_of(self.recording), severity="warning")
        if self._path and not self.recording.outcome:
            self._follower = self.set_interval(_POLL, partial(self._follow, self._path))

    @property
    def hints_allowed(self) -> bool:
        return self._hints or self.recording.outcome is not None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "practise" or MISTAKE in parameters:
            reviewer = self._reviewer
            return self.hints_allowed and bool(reviewer.mistakes or not reviewer.review)
        if action == "related":
            header = self.recording.header
            return not self.app.guest and parameters == (bool(header.origin or header.series),)
        if action == "note" or NOTE in parameters:
            return not self.app.guest
        # Playing on, or a page with its chances, would be a way round a table's rule on hints.
        if action in ("chances", "report", "share", "what_else") or TURNING_POINT in parameters:
            return self.hints_allowed
        return action != "play_on" or (self.hints_allowed and not self.app.guest)

    def on_screen_suspend(self) -> None:
        if self._timeline.playing:
            self.action_look_back(self.number)

    def _proved(self, proof: "Proof | None") -> None:
        if proof and proof.problem and not (self._proof and self._proof.problem):
            self.notify(sentence(proof.problem), severity="error")
        self._proof = proof
        self.view.story.asides = log_asides(self.app.look, self.recording, self._notes, proof)
        self._show(self.view.scene)

    def _judged(self) -> None:
        self._mark_review()
        self.update_chances()
        if self._reviewer.review:
            self.refresh_bindings()
        if self._wanted_jump:
            self.action_jump(*self._wanted_jump)

    def update_chances(self) -> None:
        """The bars read the review, so that they agree with the chart."""
        timeline, reviewer, number = self._timeline, self._reviewer, self.view.scene.number
        self.view.show_chances(reviewer.chances(number) if timeline.shows_chances else None)
        remark = proof_word(self._proof, number)
        if self._live and remark in ("", "verified"):
            remark = "live"
        elif reviewer.verdicts and not reviewer.review and not remark:
            remark = f"{len(reviewer.verdicts) * 100 // len(self.history.steps)}% read"
        timeline.number, timeline.remark = number, remark
        timeline.redraw()

    def action_chances(self) -> None:
        """For this viewing alone: the setting belongs to live games."""
        self._timeline.shows_chances = not self._timeline.shows_chances
        self._reviewer.start()
        self.update_chances()

    def action_what_else(self) -> None:
        self._card.lesson_first = not self._card.lesson_first
        self._card.redraw()

    def action_look_back(self, number: int | None) -> None:
        if number is not None:
            self._timeline.playing = False
            if self._player:
                self._player.stop()
            self._wanted_jump = None
            self.number = clamp(number, 0, self.history.count)
            self.view.story.bottom = None
            self._animator.jump(self.history, self.number)

    def action_step(self, way: int) -> None:
        self.action_look_back(self.number + way)

    def action_end(self) -> None:
        self.action_look_back(self.history.count)

    def action_turn(self, way: int) -> None:
        number = self._marks.next(["turn"], self.number, way)
        end = way * self.history.count
        self.action_look_back(end if number is None else number)

    def action_jump(self, kind: str, way: int) -> None:
        number = self._marks.next([kind] if kind else KINDS, self.number, way)
        # A mistake is sure to be the nearest only once the review has passed the cursor.
        unsure = number is None or len(self._reviewer.verdicts) < self.number
        if kind in (MISTAKE, TURNING_POINT) and unsure and not self._reviewer.review:
            self._wanted_jump = kind, way
            self._reviewer.start()
            return
        self._wanted_jump = None
        if number is None:
            self.notify(f"No {kind or 'mark'} {'after' if way > 0 else 'before'} this.", timeout=2)
        self.action_look_back(number)

    def action_go_to(self) -> None:
        question = f"Which turn, from 1 to {self.history.state.turn_number}?"
        find = partial(find_turn, self.history)
        ask_for(self.app, "Go to turn", question, find, self.action_look_back)

    def action_play(self) -> None:
        if self._timeline.playing:
            self.action_look_back(self.number)
            return
        if self.number == self.history.count and self.recording.outcome:
            self.action_look_back(0)
        self._timeline.playing = True
        self._play_next()

    def action_speed(self, way: int, around: bool = False) -> None:
        speeds = list(PACES)
        index = speeds.index(self._timeline.speed) + way
        index = index % len(speeds) if around else clamp(index, 0, len(speeds) - 1)
        self._timeline.speed = speeds[index]
        self._timeline.redraw()

    def action_log(self) -> None:
        log = LogScreen(self.history, self.number, self.view.story.asides)
        self.app.push_screen(log, self.action_look_back)

    def action_report(self) -> None:
        from fool_tui.ui.replay.report import ReportScreen

        self.app.push_screen(ReportScreen(self.recording), self.action_look_back)

    def action_practise(self) -> None:
        from fool_tui.ui.replay.practice import PracticeScreen

        self.app.push_screen(PracticeScreen(self.recording, at=self.number))

    def action_note(self) -> None:
        # A followed game may move on, or be taken back, while the note is typed.
        recording, number = self.recording.snapshot(), self.number
        old = self._notes.get(number, "")

        def keep(text: str) -> None:
            write_note(recording, number, text)
            self._take_stock()
            self._show(self.view.scene)

        removal = "; leave it empty to remove it" if old else ""
        self.app.push_screen(Ask("Save note", f"Your note on this moment{removal}:", keep, old))

    def action_share(self) -> None:
        from fool_tui.ui.replay.share import offer_export

        title = show_path(self._path.stem) if self._path else f"game-{self.recording.header.id[:8]}"
        offer_export(self.app, self.recording, self._notes, title, self.number)

    def action_related(self, known: bool) -> None:
        from fool_tui.ui.replay.game_list import choose_relative

        def watch(path: Path, at: int) -> None:
            with self.app.reporting():
                self.app.switch_screen(ReplayScreen(read_game(path), path, at))

        choose_relative(self, self.recording, self._path, watch)

    def action_play_on(self) -> None:
        from fool_tui.table.home import branch, home_place

        with self.app.reporting():
            self.app.enter(home_place(branch(self.recording, self.number)))

    def _play_next(self) -> None:
        if self.number == self.history.count:
            self._timeline.playing = False
            self._show(self.view.scene)
            return
        self.number += 1
        pace = PACES[self._timeline.speed]
        self._animator.play(self.history, self.number, pace)
        pause = max(pace.pause_after(self.history.steps[self.number]), _QUICKEST)
        self._player = self.set_timer(pause, self._play_next)

    def _follow(self, path: Path) -> None:
        recording, steps = self.recording, self.history.steps
        count, last, before = self.history.count, steps[-1], (recording.size, recording.problem)
        recording.follow(path)
        if (recording.size, recording.problem) == before and steps[-1] is last:
            return
        grown = self.history.count >= count and steps[count] is last
        self._coach.forget()
        if self._reviewer.started:
            self._reviewer.start()
        self._live = not recording.outcome
        self._take_stock()
        if self.number >= min(count, self.history.count) and not self._timeline.playing:
            self.number = self.history.count
        if grown:
            self._animator.play(self.history, self.number, PACES[self._timeline.speed])
            self._show(self.view.scene)
        else:
            self.action_look_back(self.number)
        if recording.outcome:
            self._follower.stop()

    def _take_stock(self) -> None:
        """Read the notes and marks, and check a LAN game, as the game now stands."""
        recording = self.recording
        if not self.app.guest:  # the data folder is the owner's
            with self.app.reporting():
                self._notes = read_notes(recording)
        self._marks.read(self.history.steps)
        self._marks.numbers[NOTE] = sorted(self._notes)
        self._mark_review()
        self.view.story.asides = log_asides(self.app.look, recording, self._notes, self._proof)
        if recording.header.over_lan:
            work_aside(self, partial(audit, recording.snapshot()), self._proved, "audit")

    def _mark_review(self) -> None:
        review = self._reviewer.review
        self._marks.numbers[MISTAKE] = self._reviewer.mistakes[:]
        self._marks.numbers[TURNING_POINT] = sorted(review.turning_points) if review else []

    def _begin_teaching(self) -> None:
        self._teaching = True
        is_wanted = self._timeline.shows_chances or self.history.count <= _REVIEWED_UNASKED
        if self.hints_allowed and is_wanted:
            self._reviewer.start()
        self._show(self.view.scene)

    def _show(self, scene: Scene) -> None:
        at_rest = scene.told is None and not self._timeline.playing
        teaching = at_rest and self._teaching and self.hints_allowed
        lesson = self._coach.lesson(scene.number) if teaching else None
        self._card.lesson = self._strip.lesson = lesson
        self._strip.redraw()
        self.view.players.tags = bot_tags(self.recording, scene.number)
        story, happenings = self.view.story, self.history.steps[scene.number].happenings
        self.view.board.watched = happenings[0].seat
        self.view.show(scene, offers=lesson.offers if lesson else ())
        if scene.told is None and scene.number and isinstance(happenings[-1], TurnBegan):
            # A short log has better use for a line than the next turn's heading.
            story.show(scene.number, -1 if 0 < story.size.height <= _SHORT_LOG else None)
        self.update_chances()
