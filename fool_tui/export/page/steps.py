"""Each event as the page's script plays it. The script knows no rule, and only shows these."""

from engine import Step
from engine import happenings as h
from engine.cards import CARD_AT, WORLD
from fool_tui.analysis.choices import Decision
from fool_tui.words.prompts import pawn_status

Beat = tuple[object, ...]


def step_data(step: Step, chances: tuple[float, ...], decision: Decision | None) -> list[object]:
    """A list, since keys would double its size. `page.js` names the places in the same order."""
    state = step.state
    statuses = [", ".join(pawn_status(pawn)) for pawn in state.pawns]
    options = [
        (
            option.tile,
            _percent(option.chance),
            int(decision is not None and option is decision.best),
        )
        for option in (decision.options if decision else ())
        if option.tile
    ]
    return [
        [pawn.tile for pawn in state.pawns],
        [_percent(chance) for chance in chances],
        [beat for happening in step.happenings if (beat := _beat(happening))],
        statuses if any(statuses) else [],
        options,
    ]


def _percent(chance: float) -> int:
    """Only what is settled shows as 0 or 100."""
    return round(chance) * 100 if chance in (0, 1) else max(1, min(round(100 * chance), 99))


def _beat(happening: h.Happening) -> Beat | None:
    """What there is to watch in a happening, if anything."""
    match happening:
        case h.Threw(seat=seat, faces=faces, question=question):
            first = [(question.rival, question.held)] if question.about == "duel_reply" else []
            return "dice", *first, *((seat, face) for face in faces)
        case h.Moved(seat=seat, start=start, path=path) if path:
            return "walk" if happening.steps else "jump", seat, start, *path
        case h.Swapped(seat=seat, other=other, tile=tile, other_tile=other_tile):
            return "swap", seat, tile, other, other_tile
        case h.TileActed(seat=seat, tile=tile) if tile in CARD_AT:
            return "card", seat, CARD_AT[tile].number
        case h.Chose(seat=seat, question=question) if question.card:
            return "ask", seat, question.card.number
        case h.Won(seat=seat):
            return "win", seat, WORLD.number
    return None
