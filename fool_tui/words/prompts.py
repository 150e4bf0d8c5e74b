"""The pending question in words, and what each option would do."""

from typing import assert_never

from engine import Choice, Pawn, State, apply, cards
from engine import happenings as h
from engine.cards import CARD_AT
from engine.refusals import pending
from fool_tui.words.claims import claim_words
from fool_tui.words.tiles import in_sentence, tile_title

_WHOM = {
    cards.MAGICIAN: "swap tiles with whom?",
    cards.EMPEROR: "who goes 2 back?",
    cards.LOVERS: "who goes 2 forward with you?",
    cards.MOON: "who goes 3 back?",
}


def prompt(state: State) -> str:
    """What is wanted of the asked player, to follow their name: "roll two dice"."""
    question, names = pending(state), state.setup.names
    match about := question.about:
        case "roll":
            if question.card:
                return f"roll again for {in_sentence(question.card)}"
            return "roll two dice" if question.dice == 2 else "roll one die"
        case "arrow":
            return f"throw one die to go {'forward' if question.direction > 0 else 'back'}"
        case "duel":
            return f"throw one die to duel {names[question.rival or 0]}"
        case "duel_reply":
            return f"throw one die to beat {names[question.rival or 0]}'s {question.held}"
        case "player":
            assert question.card
            return _WHOM[question.card]
        case "halving":
            return f"take your {question.held} in full, or halve it?"
        case "direction":
            return f"which way does {names[state.turn]}'s {question.held} go?"
        case _:
            assert_never(about)


def option_outcome(state: State, option: str) -> str:
    """What would follow from an option, up to the end of the turn or the next question."""
    asked, names = pending(state).seat, state.setup.names
    ends: dict[int, int] = {}
    notes: list[str] = []
    for happening in apply(state, Choice(asked, option))[1]:
        match happening:
            case h.TurnBegan():
                break
            case h.Moved(seat=seat, end=end):
                ends[seat] = end
            case h.Swapped(seat=seat, other=other, tile=tile, other_tile=other_tile):
                ends |= {seat: tile, other: other_tile}
            case h.TileActed(tile=tile, copied=False):
                title = tile_title(state.setup.board, tile)
                notes.append(title if tile in CARD_AT else title.lower())
            case h.ShieldSpent():
                notes.append("shield spent")
            case h.DuelBegan():
                notes.append("duel")
            case h.Fizzled(reason="overshoot"):
                notes.append("the roll is lost")
            case h.Won(seat=seat):
                notes.append("you win" if seat == asked else f"victory for {names[seat]}")
    if state.question and state.question.card == cards.MOON:
        # The pull on the others is the same for every option.
        ends = {seat: end for seat, end in ends.items() if names[seat] == option}
    moves = ", ".join(
        f"{'you' if seat == asked else names[seat]} to {end}" for seat, end in ends.items()
    )
    remarks = ", ".join(notes)
    return f"{moves} ({remarks})" if moves and remarks else moves or remarks


def pawn_status(pawn: Pawn) -> list[str]:
    """All that is special about a pawn, in a word or two each."""
    status = ["homeward"] if pawn.homeward else []
    if pawn.shield:
        status.append("shield")
    if pawn.owed:
        status.append(claim_words(pawn.owed).label)
    return status
