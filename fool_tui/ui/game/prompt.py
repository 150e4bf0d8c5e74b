"""The strip under the log: what to do now, and what to know before doing it."""

from math import ceil
from typing import NamedTuple

from rich.segment import Segment
from textual.geometry import Offset, Size

from engine import Question
from engine.cards import CARD_AT
from engine.refusals import SIDES
from engine.rules import steps_of
from fool_tui.table.clock import GRACE
from fool_tui.table.views import GameView
from fool_tui.ui.board.card import GOAL
from fool_tui.ui.board.dice import desk_height, small_dice
from fool_tui.ui.board.scene import Scene
from fool_tui.ui.game.briefing import Briefing
from fool_tui.ui.game.standing import audience, key, standing_lines, way_back
from fool_tui.ui.theme.look import name_role
from fool_tui.ui.theme.rows import Row, clickable, fit, flow, hang, joined, spread, width_of, wrap
from fool_tui.ui.theme.sizes import is_narrow
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.narrator import Sentence
from fool_tui.words.tiles import short_name

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_CLOCK_WIDTH = 6
_FACES = range(1, SIDES + 1)
_MARGIN = 2
_NAME = 12  # cells, at the least
_LONGEST_ASK = 38
_MOST_LINES = 6  # at 80x23, more would hide part of the board


class Situation(NamedTuple):
    game: GameView
    scene: Scene
    question: Question | None = None  # the scene's, if it is for this terminal to answer now
    briefing: Briefing = Briefing()
    marked: int = 0  # the digit of an option that is pointed at
    early: int = 0  # a digit that was pressed before the options could be seen


class PromptView(Painted):
    GROUND = "panel"

    def __init__(self, situation: Situation) -> None:
        super().__init__()
        self._now = situation
        self._laid_out = (0, 0)  # the width that the layout gave, and the height that it got

    def show(self, situation: Situation) -> None:
        self._now = situation
        width, height = self._laid_out
        # A new layout costs far more than a repaint, so the usual lines all fit in one height.
        if width and self._height(width) != height:
            self.refresh(layout=True)
        self.redraw()

    def mark(self, digit: int) -> None:
        if digit != self._now.marked:
            self.show(self._now._replace(marked=digit))

    @property
    def _time_left(self) -> float | None:
        """On the clock, if it is on show."""
        return self._now.game.time_left if self._now.scene.told is None else None

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._laid_out = width, self._height(width)
        return self._laid_out[1]

    def paint(self, width: int, height: int) -> list[Row]:
        state, question = self._now.scene.state, self._now.question
        lines = self._lines(width)
        if self._usual_height > max(len(lines), 4):
            lines = [[], *lines]
        bar = self.look.span("▌ ", name_role(state.setup, question.seat) if question else "road")
        rows = [[bar, *line] for line in lines + [[]] * (height - len(lines))]
        first, dice = int(not lines[0]), self._dice()
        clock = self._clock()
        if dice and width_of(rows[first]) + width_of([*dice, *clock]) + 1 < width:
            clock = [*dice, Segment(" "), *clock] if clock else dice
        if clock:
            rows[first] = spread(rows[first], clock, width)
        return rows

    def effect_at(self, offset: Offset) -> str:
        """Unless there is something to pick, a click anywhere throws or hurries."""
        game, scene, question, *_ = self._now
        picks = question and (question.options or game.manual_dice)
        return super().effect_at(offset) or ("roll" if scene.state.question and not picks else "")

    @property
    def _usual_height(self) -> int:
        return desk_height(self.app.size, self._now.scene.state.setup.rules)

    def _height(self, width: int) -> int:
        usual = self._usual_height
        # A busy server keeps one spare line, rather than lay the screen out twice a turn.
        is_kept = self._laid_out[1] > usual and self.app.congested()
        return max(len(self._lines(width)), usual + is_kept)

    def _clock(self) -> Row:
        """It is urgent in its last quarter, and in the few seconds after the others have voted."""
        left, limit = self._time_left, self._now.game.recording.header.clock
        if left is None:
            return []
        mark, role = ("!", "bad") if left <= (limit / 4 if limit else GRACE) else (" ", "plain")
        margin = "" if is_narrow(self.app.size) else " "
        return [self.look.span(f"{mark}{clock_face(left)}{margin}", role)]

    def _dice(self) -> Row:
        """Where the dice have no panel, they roll here."""
        scene = self._now.scene
        if is_narrow(self.app.size) and (scene.told is not None or scene.is_half_thrown):
            return small_dice(self.look, scene)
        return []

    def _lines(self, width: int) -> list[Row]:
        look, (game, scene, question, briefing, *_) = self.look, self._now
        state, width = scene.state, max(width - _MARGIN, 1)
        if scene.told is not None:
            moving = [self._who(state.turn, width), look.span(" is on the move…", "dim")]
            return [moving, *way_back(look, game, width)]
        if not question:
            home = "Lobby" if self.app.guest else "Menu"
            lines = standing_lines(look, game, state, self._beside_clock(width), home)
            return lines + self._alerts(width)
        ask = [self._who(question.seat, width), Segment(f", {briefing.ask}")]
        if question.options:
            return self._choice(question, ask, width)
        lines = self._throw(question, ask, self._beside_clock(width)) + self._alerts(width)
        lines += way_back(look, game, width) + self._opening(width)
        # Chat shows in the log, so the recap leaves that a line.
        if recap := joined(self._told(line, "dim") for line in briefing.recap):
            lines += wrap(recap, width, most=max(self._most_lines - 1 - len(lines), 2))
        extras = (briefing.note or audience(game), "dim"), (self._in_reach(width), "mystic")
        for words, role in extras:
            if words and len(lines) < min(self._usual_height, 4):
                lines.append([look.span(words, role)])
        return lines

    def _opening(self, width: int) -> list[Row]:
        """Before the first throw. A narrow screen has no card to show the goal on."""
        words = [GOAL] if is_narrow(self.app.size) else []
        if daily := self._now.game.recording.header.daily:
            words.append(f"Daily journey {daily.number}: one try, with no hints or undo.")
        phrases = ([self.look.span(each, "accent")] for each in words)
        return [] if self._now.scene.number else flow(phrases, width)

    @property
    def _most_lines(self) -> int:
        size = self.app.size
        return max(_MOST_LINES + 2 if is_narrow(size) else _MOST_LINES, size.height // 4)

    def _beside_clock(self, width: int) -> int:
        return width if self._time_left is None else max(width - _CLOCK_WIDTH, 1)

    def _who(self, seat: int, width: int) -> Segment:
        return self.look.player(self._now.scene.state.setup, seat, max(_NAME, width - _LONGEST_ASK))

    def _throw(self, question: Question, ask: Row, width: int) -> list[Row]:
        look = self.look
        if not self._now.game.manual_dice:
            verb = "Roll" if question.kind == "roll" else "Throw"
            return flow([ask, key(look, "Space", verb, "roll")], width)
        faces = [clickable([look.span(f" {n} ", "button")], f"digit({n})") for n in _FACES]
        how = "type what you threw" if width > _LONGEST_ASK + 4 else "type the dice"
        return wrap(ask, width) + flow([*faces, [look.span(how, "dim")]], width, gap=1)

    def _choice(self, question: Question, ask: Row, width: int) -> list[Row]:
        if self._now.marked == self._now.early != 0:
            again = f"Press {self._now.marked} again, or choose another"
            ask = [self.look.span(again, "accent")]
        elif reason := self._now.briefing.reason:
            ask = [self.look.span(reason, "good")]
        heading = wrap(ask, self._beside_clock(width)) + self._alerts(width)
        # The options come before the warnings, and the warnings before an option's second line.
        lines = heading[: max(self._most_lines - len(question.options), 1)]
        spare = max(self._most_lines - len(lines) - len(question.options), 0)
        for digit in range(1, len(question.options) + 1):
            rows = self._option(question, digit, width, most=1 + spare)
            spare -= len(rows) - 1
            lines += [clickable(fit(row, width), f"digit({digit})") for row in rows]
        return lines

    def _option(self, question: Question, digit: int, width: int, most: int) -> list[Row]:
        look, now, option = self.look, self._now, question.options[digit - 1]
        marked, setup = digit == now.marked, now.scene.state.setup
        button = [look.span(f" {digit} ", "pointed" if marked else "offer")]
        button.append(look.span("►" if marked else " ", "accent"))
        if question.about == "player":
            label = [look.player(setup, setup.names.index(option), width // 4)]
        elif question.about == "move":
            label = [look.span(f"by {steps_of(question, option)}", "accent")]
        else:
            label = [look.span(option, "accent")]
        if option in (hints := now.briefing.hints):
            is_best = hints[option] == max(hints.values())
            label.append(look.span(f" ≈{hints[option]:.1%}", "good" if is_best else "dim"))
        label.append(Segment(" " if question.about == "move" else ": "))
        words = now.briefing.outcomes[option]
        outcome = [look.span(words, "good" if words.endswith("you win") else None)]
        if width_of(button + label) < width // 3:
            return hang(button + label, outcome, width, most)
        return hang(button, label + outcome, width, most)

    def _alerts(self, width: int) -> list[Row]:
        look, briefing = self.look, self._now.briefing
        rows = [[look.span(briefing.caution, "accent")]] if briefing.caution else []
        if briefing.wins:
            rows.append([look.span(briefing.wins, "good" if self._now.question else "accent")])
        rows += [self._told(threat, "bad") for threat in briefing.threats[:2]]
        return flow(rows, width)

    def _told(self, line: Sentence, role: str) -> Row:
        return self.look.sentence(line, self._now.scene.state.setup, role, _NAME)

    def _in_reach(self, width: int) -> str:
        """The cards that the throw may land on, since the board hasn't room for every chance."""
        reach = self._now.briefing.reach
        words = [f"{short_name(CARD_AT[t])} {p:.0%}" for t, p in reach.items() if t in CARD_AT]
        while len(line := f"In reach: {' · '.join(words)}") > width and words:
            words.pop()
        return line if words else ""


def clock_face(left: float) -> str:
    """Such as 0:27, 59m, 23h or 3d. Only the last minutes count in seconds."""
    unit = _unit(left)
    count = ceil(left / unit)
    if unit == 1:
        return f"{count // _MINUTE}:{count % _MINUTE:02}"
    return f"{count}{ {_MINUTE: 'm', _HOUR: 'h', _DAY: 'd'}[unit] }"


def next_change(left: float) -> float:
    """Seconds until the face reads differently, so that a long clock seldom wakes its screen."""
    return left % _unit(left) or _unit(left)


def _unit(left: float) -> int:
    if left > 2 * _DAY:
        return _DAY
    return _HOUR if left > _HOUR else _MINUTE if left > 9 * _MINUTE else 1
