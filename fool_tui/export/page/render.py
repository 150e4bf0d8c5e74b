"""Filling in the page's template. Jinja escapes every name and note."""

import base64
import hashlib
import time
from collections.abc import Callable
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from engine import HouseRules, Throw
from engine.board import HOME_TILE
from engine.cards import ARCANA
from engine.house_rules import HOUSE_RULES
from engine.odds.hindsight import Verdict
from fool_tui.analysis.choices import Decision, costliest, decision_at
from fool_tui.analysis.wording import (
    EXPLANATION,
    dice_and_choices,
    moments,
    review_of,
)
from fool_tui.export.page import drawing
from fool_tui.export.page.steps import step_data
from fool_tui.storage.errors import FileError
from fool_tui.storage.notes import Notes
from fool_tui.storage.recording import Recording
from fool_tui.storage.story import asides, last_words, players_line
from fool_tui.words.colours import colours_of
from fool_tui.words.luck import throw_luck
from fool_tui.words.narrator import Sentence, narrate
from fool_tui.words.phrases import listed, luck_in_words, percent
from fool_tui.words.tiles import card_effect, numeral

if TYPE_CHECKING:
    from fool_tui.lan.log.audit import Proof

MAX_PAGE_EVENTS = 5_000  # a usual game has one or two hundred
_TELLING_LUCK = 0.03  # a remark on every throw would drown the story


class Passage(NamedTuple):
    """All that the story says about one event."""

    number: int
    turn: tuple[int, int]  # the number and the seat of the turn that it belongs to
    sentences: list[Sentence]
    decision: Decision | None
    remark: str
    asides: list[str]
    note: str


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
    proof = _proof(recording)
    told: dict[int, list[str]] = {}
    for number, aside in asides(recording):
        told.setdefault(number, []).append(aside)
    if proof and (remark := proof.remark_after(proof.proven_events)):
        told.setdefault(proof.proven_events, []).append(remark)
    passages = []

    def write(number: int, verdict: Verdict) -> None:
        """Straight after its verdict, while the engine still has those positions."""
        passages.append(_passage(recording, number, verdict, notes, told.get(number, [])))
        progress(number + 1)

    review = review_of(recording, write)
    mistakes = [one.decision for one in passages if one.decision and one.decision.is_mistake]
    script = _source("page.js")
    return (
        _template()
        .from_string(_source("page.html"))
        .render(
            style=Markup(_source("page.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            title=listed(setup.names),
            date=time.strftime("%d %B %Y", time.gmtime(recording.header.started)).lstrip("0"),
            opening=[players_line(setup), *_house_rules(setup.rules)],
            ending=last_words(recording),
            result=recording.result,
            series=recording.header.series,
            problem=recording.problem,
            proof=proof.sentences() if proof else [],
            dice_and_choices=dice_and_choices(review, setup.names),
            setup=setup,
            colours=colours_of(setup.players),
            state=history.state,
            count=history.count,
            review=review,
            notes=notes,
            mistakes=mistakes,
            costliest=costliest(recording, review.verdicts),
            moments=moments(history, review),
            turns=[(turn, list(told)) for turn, told in groupby(passages, lambda one: one.turn)],
            data={
                "cards": [
                    (numeral(card), card.name, card_effect(card, setup.rules)) for card in ARCANA
                ],
                "steps": [
                    step_data(step, chances, passage.decision)
                    for step, chances, passage in zip(
                        history.steps, review.chances, passages, strict=True
                    )
                ],
            },
        )
    )


def _passage(
    recording: Recording, number: int, verdict: Verdict, notes: Notes, asides: list[str]
) -> Passage:
    history = recording.history
    step, before = history.steps[number], history.steps[max(number - 1, 0)].state
    luck = []
    if isinstance(step.event, Throw) and abs(verdict.luck[step.event.seat]) >= _TELLING_LUCK:
        luck = throw_luck(before, step.event)
    return Passage(
        number,
        (before.turn_number, before.turn) if number else (0, 0),
        [line for line in narrate(step) if line.tone != "turn"],
        decision_at(recording, number, verdict.options),
        " ".join(luck),
        asides,
        notes.get(number, ""),
    )


def _house_rules(rules: HouseRules) -> list[str]:
    """In words, for a reader who has never seen the options, and only those that aren't usual."""
    usual = asdict(HouseRules())
    chosen = (rule for rule in asdict(rules).items() if rule not in usual.items())
    return [f"House rule: {HOUSE_RULES[name][value]}" for name, value in chosen]


def _proof(recording: Recording) -> "Proof | None":
    if not recording.header.over_lan:
        return None
    from fool_tui.lan.log.audit import proof_of

    return proof_of(recording)


def _template() -> Environment:
    jinja = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    jinja.filters |= {"percent": percent, "luck": luck_in_words}
    jinja.globals |= {
        "drawing": drawing,
        "ARCANA": ARCANA,
        "EXPLANATION": EXPLANATION,
        "HOME_TILE": HOME_TILE,
    }
    return jinja


def _source(name: str) -> str:
    """A source file without its indentation, which would be a tenth of the page."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))
