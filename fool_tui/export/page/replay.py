"""A game as one web page, which needs no other file."""

from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

from engine import Throw
from engine.odds.hindsight import Verdict
from fool_tui.analysis.choices import Decision, costliest, decision_at
from fool_tui.analysis.wording import EXPLANATION, dice_and_choices, moments, review_of
from fool_tui.export.page.render import rendered
from fool_tui.export.page.steps import Turn, players_data, step_data, turns_told
from fool_tui.library.summary import audit
from fool_tui.storage.errors import FileError
from fool_tui.storage.notes import Notes
from fool_tui.storage.recording import Recording
from fool_tui.storage.story import asides, last_words, players_line
from fool_tui.words.colours import colours_of
from fool_tui.words.luck import throw_luck
from fool_tui.words.phrases import listed

MAX_PAGE_EVENTS = 5_000  # a usual game has one or two hundred
_TELLING_LUCK = 0.03  # a remark on every throw would drown the story


class Passage(NamedTuple):
    """All that the story says about one event."""

    number: int
    turns: list[Turn]
    decision: Decision | None
    remark: str


def page_text(
    recording: Recording, notes: Notes, progress: Callable[[int], None] = lambda done: None
) -> str:
    """The whole page. `progress` is told how many events have been judged."""
    history, setup = recording.history, recording.header.setup
    if history.count > MAX_PAGE_EVENTS:
        raise FileError(
            f"a page shows at most {MAX_PAGE_EVENTS:,} events, and this game has "
            f"{history.count:,}; export it as text or JSON"
        )
    proof = audit(recording)
    told = defaultdict(list)
    for number, aside in asides(recording):
        told[number].append(aside)
    if proof and (remark := proof.remark_after(proof.proven_events)):
        told[proof.proven_events].append(remark)
    passages = []

    def write(number: int, verdict: Verdict) -> None:
        """Straight after its verdict, while the engine still has those positions."""
        event, luck = history.steps[number].event, []
        if isinstance(event, Throw) and abs(verdict.luck[event.seat]) >= _TELLING_LUCK:
            luck = throw_luck(history.steps[number - 1].state, event)
        decision = decision_at(recording, number, verdict.options)
        passages.append(Passage(number, turns_told(history, number), decision, " ".join(luck)))
        progress(number + 1)

    review = review_of(recording, write)
    return rendered(
        "replay.html",
        recording=recording,
        names=setup.names,
        title=listed(setup.names),
        started=datetime.fromtimestamp(recording.header.started, UTC),
        players_line=players_line(setup),
        last_words=last_words(recording),
        proof=proof,
        dice_and_choices=dice_and_choices(review, setup.names),
        EXPLANATION=EXPLANATION,
        colours=colours_of(setup.players),
        review=review,
        notes=notes,
        asides=told,
        costliest=costliest(recording, review.verdicts),
        moments=moments(history, review),
        passages=passages,
        data={
            "players": players_data(setup.players),
            "steps": [step_data(step) for step in history.steps],
            "chances": [list(map(_percent, chances)) for chances in review.chances],
            "options": {one.number: _marks(one.decision) for one in passages if one.decision},
        },
    )


def _marks(decision: Decision) -> list[tuple[int, int, bool]]:
    shown = decision.options
    return [(one.tile, _percent(one.chance), one is decision.best) for one in shown if one.tile]


def _percent(chance: float) -> int:
    """Only what is settled shows as 0 or 100."""
    return round(chance) * 100 if chance in (0, 1) else max(1, min(round(100 * chance), 99))
