"""The story of a finished game. It takes the board's place, so the log and chat stay in view."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from rich.segment import Segment
from textual.geometry import Region
from textual.message import Message
from textual.worker import get_current_worker

from engine import History
from engine import happenings as h
from engine.cards import CARD_AT
from engine.standings import progress, standings
from fool_tui.analysis.wording import dice_and_choices, turning_point
from fool_tui.storage.recording import Recording
from fool_tui.ui.board.log import sentence_row
from fool_tui.ui.replay.chart import lane, leads
from fool_tui.ui.theme.rows import Cell, Row, centre, fit, from_cells, shorten, width_of, wrap
from fool_tui.ui.widgets.flow import Phrase, flow, lay
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.colours import colours_of
from fool_tui.words.narrator import Sentence
from fool_tui.words.phrases import counted

_PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_TWINKLES = 8
_NAME = 12
_LEAST_CHART = 4  # lines


@dataclass
class Reviewed(Message):
    """The event that did most for the winner, and how much of the win was luck."""

    number: int
    story: Sequence[Sentence]
    verdict: Sequence[str]


@dataclass
class Proved(Message):
    """What a signed game's file proves, with its id and last hash."""

    sentences: Sequence[str]


class VictoryView(Painted):
    def __init__(self, recording: Recording, beat: float) -> None:
        super().__init__()
        self._recording, self._history, self._beat = recording, recording.history, beat
        self._winner = recording.result.winning_seat
        self._colours = colours_of(recording.header.setup.players)
        self._proof: Sequence[str] = ()
        self._twinkle = 0
        self._summary = _summary_of(self._history)
        self._review: Reviewed | None = None
        self._body: list[Row] = []
        self._body_for: object = None

    def on_mount(self) -> None:
        if self._beat and self._winner is not None and not self.app.congested():
            self.set_interval(self._beat / 2, self._sparkle, repeat=_TWINKLES)
        # A win by resignation has no turning point on the board.
        if self._history.state.winner is not None:
            self.run_worker(self._look_back, thread=True)
        if self._recording.header.over_lan:
            self.run_worker(self._prove, thread=True)

    def on_proved(self, message: Proved) -> None:
        message.stop()
        self._proof = message.sentences
        self.redraw()

    def on_reviewed(self, message: Reviewed) -> None:
        message.stop()
        self._review = message
        self.redraw()

    def paint(self, width: int, height: int) -> list[Row]:
        look, inner = self.look, max(width - 4, 1)
        if self._body_for != (wanted := (width, height, look, self._review, self._proof)):
            self._body, self._body_for = self._race(inner, height - 3), wanted
        if self._review:
            self.hot_spots.append(
                (Region(0, 2, width, height), f"look_back({self._review.number})")
            )
        side = look.span("│", "accent")
        rows = [self._title(inner), *self._body, *[[]] * height][: height - 2]
        return [
            [look.span(f"╭{' The journey ends ':─^{inner + 2}}╮", "accent")],
            *([side, Segment(" "), *fit(row, inner), Segment(" "), side] for row in rows),
            [look.span(f"╰{f' {self._summary} ':─^{inner + 2}}╯", "accent")],
        ]

    def _sparkle(self) -> None:
        self._twinkle += 1
        self.redraw()

    def _look_back(self) -> None:
        history, winner = self._history, self._winner
        review = self.app.review(history, get_current_worker().cancelled_event)
        if review and winner is not None and (point := turning_point(history, review, winner)):
            self.post_message(Reviewed(*point, dice_and_choices(review, self._names)[:1]))

    def _prove(self) -> None:
        from fool_tui.lan.log.audit import proof_of

        self.post_message(Proved(proof_of(self._recording).sentences()))

    @property
    def _names(self) -> list[str]:
        return [shorten(name, _NAME) for name in self._history.setup.names]

    def _title(self, width: int) -> Row:
        look, rng = self.look, Random(self._twinkle)
        result = self._recording.result
        if self._winner is None or not result.credited:
            return centre([look.span(result.headline, "accent")], width)
        # The name has its own colour.
        name = self._history.setup.names[self._winner]
        after = result.headline.removeprefix(name) + ("! " if result.outcome == "play" else " ")
        name = shorten(name, width - len(after) - 1)
        title = [
            look.span(" ", "accent"),
            look.span(name, f"name{self._colours[self._winner]}"),
            look.span(after, "accent"),
        ]

        def confetti() -> Row:
            sparks = (rng.choice(("✦  ", " ✦ ", " · ", "  ·")) for _ in range(count))
            return [look.span(spark, f"name{rng.randrange(5)}") for spark in sparks]

        count = (width - width_of(title)) // 6
        return centre([*confetti(), *title, *confetti()], width)

    def _race(self, width: int, height: int) -> list[Row]:
        """The standings, the chart and the words. Where room is short, the chart keeps a little."""
        look, review = self.look, self._review
        gap: list[Row] = [[]] * (height > 16)
        standing = [centre(row, width) for row in self._standings(width)] + gap
        words: list[Row] = []
        verdict: list[Row] = []
        if review:
            told = (sentence_row(look, line, self._names, self._colours) for line in review.story)
            row = [look.span("!", "button"), *(p for each in told for p in (Segment(" "), *each))]
            words = gap + wrap(row, width)
            verdict = [r for line in review.verdict for r in wrap([look.span(line, "dim")], width)]
        proof = [row for line in self._proof for row in wrap([look.span(line, "mystic")], width)]
        parts = (verdict, standing, words, proof)
        for part in parts[: 3 if proof else 2]:
            if sum(map(len, parts)) + _LEAST_CHART > height:
                part.clear()
        lines = max(height - sum(map(len, parts)), _LEAST_CHART)
        chart = self._chart(width, lines) if len(proof) + lines <= height else []
        return [*standing, *chart, *words, *verdict, *proof]

    def _standings(self, width: int) -> list[Row]:
        look, state = self.look, self._history.state
        if self._winner is None:
            return []
        resigned, names, colours = self._recording.resigned, self._names, self._colours
        order = sorted(standings(state), key=lambda seat: (seat != self._winner, seat in resigned))
        phrases = [
            Phrase([look.span(f"{place} ", "dim"), look.span(names[seat], f"name{colours[seat]}")])
            for place, seat in zip(_PLACES, order, strict=False)
        ]
        return [lay(line, 0, 0, []) for line in flow(phrases, width)]

    def _chart(self, width: int, height: int) -> list[Row]:
        """Who led and by how much, from the first event to the last, over a line of turns."""
        look, steps, count = self.look, self._history.steps, self._history.count
        states = (steps[round(x * count / max(width - 1, 1))].state for x in range(width))
        ahead = leads([[progress(pawn) for pawn in state.pawns] for state in states])
        most = max(lead[1] for lead in ahead if lead) or 1
        bars = [(lead[0], lead[1] / most) if lead and lead[1] else None for lead in ahead]
        axis: list[Cell] = [("─", "road")] * width
        if self._review:
            axis[round(self._review.number * (width - 1) / count)] = "!", "button"
        chart = lane(bars, self._colours, height - 2, look.unicode)
        rows = [from_cells(row, look) for row in (*chart, axis)]
        return [[look.span(f"Who led, by up to {counted(int(most), 'tile')}", "dim")], *rows]


def _summary_of(history: History) -> str:
    happenings = [happening for step in history.steps for happening in step.happenings]
    cards = sum(isinstance(one, h.TileActed) and one.tile in CARD_AT for one in happenings)
    duels = sum(isinstance(one, h.DuelBegan) for one in happenings)
    counts = {"turn": history.state.turn_number, "card": cards, "duel": duels}
    return " · ".join(counted(n, what) for what, n in counts.items())
