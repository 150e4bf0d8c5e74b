"""Each event as the scripts play it and tell it. They know no rule, and only show these."""

from collections.abc import Sequence

from engine import History, Player, Step
from engine import happenings as h
from engine.cards import CARD_AT, WORLD
from fool_tui.words.colours import colours_of
from fool_tui.words.narrator import Sentence, tell
from fool_tui.words.prompts import pawn_status

Turn = tuple[tuple[int, int], list[Sentence]]  # its number and seat, and what is told of it


def players_data(players: Sequence[Player | None]) -> list[dict[str, object] | None]:
    return [
        {"name": one.name, "pawn": one.pawn, "colour": colour, "bot": one.bot} if one else None
        for one, colour in zip(players, colours_of(players), strict=True)
    ]


def step_data(step: Step) -> list[object]:
    """A list, since keys would double its size. It is a `Step` in `stage.js`."""
    statuses = {seat: pawn_status(pawn) for seat, pawn in enumerate(step.state.pawns)}
    special = {seat: ", ".join(words) for seat, words in statuses.items() if words}
    beats = [beat for happening in step.happenings if (beat := _beat(happening))]
    return [[pawn.tile for pawn in step.state.pawns], beats, special]


def turns_told(history: History, number: int) -> list[Turn]:
    """The event's own turn, then those that it began. One that is sat out needs no event."""
    step, before = history.steps[number], history.steps[number - 1].state
    turns: list[Turn] = [((before.turn_number, before.turn) if number else (0, 0), [])]
    for happening in step.happenings:
        if isinstance(happening, h.TurnBegan):
            turns.append(((happening.number, happening.seat), []))
        elif sentence := tell(happening, step):
            turns[-1][1].append(sentence)
    return turns


def _beat(happening: h.Happening) -> tuple[str | int, ...] | None:
    """What there is to watch in a happening, if anything."""
    match happening:
        case h.Threw(seat=seat, faces=faces, question=question):
            if question.about == "duel_reply" and question.rival is not None:
                return "dice", question.rival, question.held, seat, *faces
            return "dice", *(number for face in faces for number in (seat, face))
        case h.Moved(seat=seat, start=start, end=end, path=path) if path:
            far = [max(path)] if happening.bounced else []
            return ("walk", seat, start, *far, end) if happening.steps else ("jump", seat, end)
        case h.Swapped(seat=seat, other=other, tile=tile, other_tile=other_tile):
            return "swap", seat, tile, other, other_tile
        case h.TileActed(seat=seat, tile=tile) if tile in CARD_AT:
            return "card", seat, CARD_AT[tile].number
        case h.Chose(seat=seat, question=question) if question.card:
            return "ask", seat, question.card.number
        case h.Won(seat=seat):
            return "win", seat, WORLD.number
    return None
