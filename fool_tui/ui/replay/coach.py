"""What else could have happened at the replay's cursor: a choice's options, or a throw's luck."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Size
from textual.widget import Widget

from engine import Step, Throw
from fool_tui.storage.recording import Recording
from fool_tui.ui.board.card import CardView, framed
from fool_tui.ui.board.scene import OptionTile, offers_in
from fool_tui.ui.theme.look import Look, name_role
from fool_tui.ui.theme.rows import Row, centre, fit, hang, shorten, spread, wrap
from fool_tui.ui.theme.sizes import is_narrow
from fool_tui.ui.widgets.background import work_aside
from fool_tui.ui.widgets.painted import Painted

if TYPE_CHECKING:
    from fool_tui.analysis.choices import Decision, Option

_CARD = 11  # the rows that a card needs to keep its picture
_BOTH = 23  # from this many rows, the card and the lesson are shown together


class Lesson(NamedTuple):
    number: int
    step: Step
    luck: list[str]  # for a throw, the verdict first
    decision: "Decision | None"
    offers: list[OptionTile]  # the tiles of this event's choice, or of the one that it leads to
    reason: str = ""  # for a mistake


class Coach:
    """Works on one event at a time, in a thread, and calls `on_taught` after each."""

    def __init__(self, owner: Widget, recording: Recording, on_taught: Callable[[], None]) -> None:
        self._owner, self._recording, self._on_taught = owner, recording, on_taught
        self._frozen = recording.snapshot()  # the thread's own
        self._lessons: dict[int, Lesson] = {}
        self._busy = False

    def lesson(self, number: int) -> Lesson | None:
        """None if it isn't ready; the owner should ask again after the next `on_taught`."""
        # The neighbours are made ready too, so that a step doesn't show the card and then hide it.
        near = [n for n in (number, number + 1, number - 1) if 0 < n <= self._frozen.history.count]
        lessons = self._lessons  # one that comes after `forget` goes with these

        def take(lesson: Lesson) -> None:
            lessons[lesson.number], self._busy = lesson, False
            self._on_taught()

        wanted = next((n for n in near if n not in lessons), None)
        if wanted and not self._busy:
            self._busy = True
            work_aside(self._owner, partial(_lesson, self._frozen, wanted), take, "lesson")
        return lessons.get(number)

    def forget(self) -> None:
        """Call this when the game has changed."""
        self._frozen, self._lessons = self._recording.snapshot(), {}


def _lesson(recording: Recording, number: int) -> Lesson:
    from fool_tui.analysis.choices import decision_at
    from fool_tui.words.luck import throw_luck

    before, step, *later = recording.history.steps[number - 1 : number + 2]
    if decision := decision_at(recording, number):
        return Lesson(number, step, [], decision, weighed_offers(decision), decision.reason)
    assert isinstance(step.event, Throw)
    coming = decision_at(recording, number + 1) if later else None
    offers = weighed_offers(coming) if coming else []
    return Lesson(number, step, throw_luck(before.state, step.event), None, offers)


def weighed_offers(decision: "Decision") -> list[OptionTile]:
    options = ((offer, decision.options[offer.digit - 1]) for offer in offers_in(decision.state))
    return [
        offer._replace(note=f"{option.chance:.0%}", best=option is decision.best)
        for offer, option in options
    ]


def option_row(look: Look, decision: "Decision", option: "Option", width: int) -> Row:
    """Such as "2 high (6)  taken 31.2%"."""
    taken, best = option is decision.taken, option is decision.best
    role = "good" if best else "bad" if taken and decision.is_mistake else None
    digit = look.span(f"{decision.options.index(option) + 1} ", "accent")
    tag = "taken " if taken else "best " if best else ""
    chance = look.span(f" {tag}{option.chance:.1%}", role)
    label = option.label
    if cell_len(label) > width - digit.cell_length - chance.cell_length:
        label = label.replace("(", "").replace(")", "")
    return spread([digit, look.span(label, role)], [chance], width)


def _verdict(look: Look, lesson: Lesson) -> Segment:
    if decision := lesson.decision:
        role = "bad" if decision.is_mistake else "good"
        return look.span(decision.verdict(), role if decision.own else "dim")
    word = lesson.luck[0].partition(":")[0]
    return look.span(lesson.luck[0], {"Lucky": "good", "Unlucky": "bad"}.get(word))


def _tellings(look: Look, lesson: Lesson, width: int, height: int) -> Iterator[list[Row]]:
    """From the fullest to the briefest."""
    verdict = wrap([_verdict(look, lesson)], width, height)
    if (decision := lesson.decision) is None:
        others = [wrap([look.span(line, "dim")], width) for line in lesson.luck[1:]]
        yield verdict + [row for other in others for row in ([], *other)]
        for count in (2, 1, 0):
            yield verdict + [row for other in others[:count] for row in other]
        return
    options = {one: option_row(look, decision, one, width) for one in decision.options}
    reason = wrap([Segment(lesson.reason)], width, height) if lesson.reason else []
    for most in (3, 2, 1):
        rows: list[Row] = []
        for one, row in options.items():
            rows += [row, *hang([Segment("  ")], [look.span(one.outcome, "dim")], width, most)]
        yield rows + verdict + reason
    yield [*options.values(), *verdict, *reason]
    yield [*options.values(), *(reason or verdict)]
    # The board has every option's chance, so with little room the other options give way.
    chief = [options[one] for one in dict.fromkeys((decision.taken, decision.best))]
    yield (chief[: height - len(reason)] + (reason or verdict))[:height]


def _body(look: Look, lesson: Lesson, width: int, height: int) -> list[Row]:
    tellings = _tellings(look, lesson, width, height)
    return next((rows for rows in tellings if len(rows) <= height), [])


class CoachCard(CardView):
    """The card and the lesson. With room for only one, a card that has just acted comes first."""

    lesson: Lesson | None = None
    lesson_first = False

    def paint(self, width: int, height: int) -> list[Row]:
        lesson = self.lesson
        if height >= _BOTH:
            card = super().paint(width, height - _CARD)
            room = min(height - len(card), _CARD + 2)
            return card + (self._panel(lesson, width, room) if lesson else [])
        if lesson is None or self.pointed is not None:
            return super().paint(width, height)
        card_first = self.scene.card_seat is not None and not self.lesson_first
        if lesson.decision or (len(lesson.luck) > 1 and not card_first):
            return self._panel(lesson, width, min(height, _CARD + 1))
        brief = _verdict(self.look, lesson)
        text = brief.text.partition(";")[0].removesuffix(".")
        brief = brief._replace(text=text if len(text) <= width else "An average throw")
        return [*super().paint(width, height - 1), centre([brief], width)]

    def _panel(self, lesson: Lesson, width: int, height: int) -> list[Row]:
        look, step, inner = self.look, lesson.step, min(width, 40) - 2
        seat, pad = step.happenings[0].seat, " " if inner > 24 else ""
        what = "throw" if isinstance(step.event, Throw) else "choice"
        name = shorten(step.state.setup.names[seat], inner - 12)
        body = _body(look, lesson, inner - 2 * len(pad), max(height - 2, 1))
        rows = [fit([Segment(pad), *row], inner) for row in (*body, *[[]] * height)][: height - 2]
        wrong = lesson.decision and lesson.decision.is_mistake
        foot = [look.span(" y", "accent"), look.span(" Try it again ", "dim")] if wrong else []
        stood_in = lesson.decision and not lesson.decision.own
        whose = f"For {name}" if stood_in else f"{name}'s {what}"
        title = [look.span(f" {whose} ", name_role(step.state.setup, seat))]
        return framed(look, title, rows, foot, "bad" if wrong else "road", inner, width)


class CoachStrip(Painted):
    """The lesson on a narrow screen, which has no card."""

    lesson: Lesson | None = None

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return (2 if viewport.height < 26 else 4) if is_narrow(viewport) else 0

    def paint(self, width: int, height: int) -> list[Row]:
        rows = _body(self.look, self.lesson, width - 2, height) if self.lesson else []
        return [[Segment(" "), *row] for row in rows]
