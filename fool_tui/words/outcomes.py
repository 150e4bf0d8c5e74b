"""What each option of a choice would do, up to the end of the turn or the next question."""

from collections.abc import Iterator
from itertools import takewhile
from typing import assert_never

from engine import Choice, Question, State, apply, cards
from engine import happenings as h
from engine.cards import CARD_AT, Card
from engine.refusals import pending
from fool_tui.words.tiles import CARD_WORDS, in_sentence, tile_title

_NEXT = {"roll": "roll again", "arrow": "throw one die", "player": "choose a player"}
_THEN = "\0"  # follows a tile's name; no player's name can hold it


def option_outcome(state: State, option: str) -> str:
    """Such as "to 6, footstep 3: on to 9, duel with Bob", or for a card's choice "Cy to 25"."""
    if pending(state).about == "move":
        return ": ".join(_route(state, option))
    return _ends(state, option, _rest_of_turn(state, option)[0])


def what_follows(state: State, option: str) -> str:
    """What the last tile that the option's move meets would do: "roll again"."""
    return _route(state, option)[-1]


def _rest_of_turn(state: State, option: str) -> tuple[list[h.Happening], Question | None]:
    """What the option brings about, and the next question if that is in the same turn."""
    after, happenings = apply(state, Choice(pending(state).seat, option))
    turn = list(takewhile(lambda each: not isinstance(each, h.TurnBegan), happenings))
    return turn, after.question if len(turn) == len(happenings) else None


def _route(state: State, option: str) -> list[str]:
    """The move in stretches, each of which but the last ends with a tile that acts."""
    turn, asked_next = _rest_of_turn(state, option)
    pieces = [piece for happening in turn for piece in _pieces(state, happening)]
    if asked_next and asked_next.about in _NEXT:
        pieces.append(_NEXT[asked_next.about])
    return ", ".join(dict.fromkeys(pieces)).removesuffix(_THEN).split(f"{_THEN}, ")


def _pieces(state: State, happening: h.Happening) -> Iterator[str]:
    names, mine = state.setup.names, happening.seat == state.turn
    match happening:
        case h.Moved(start=start, end=end, cause=cause):
            if cause == "roll":
                yield f"to {end}"
            elif mine:
                yield f"{'back' if end < start else 'on'} to {end}"
            elif isinstance(cause, Card) and CARD_WORDS[cause].crowd and len(names) > 2:
                yield CARD_WORDS[cause].crowd
            else:
                yield f"{names[happening.seat]} to {end}"
        case h.Swapped(other=other, tile=tile):
            yield f"swap with {names[other]} on {tile}"
        case h.TileActed(tile=tile, copied=copied):
            card = CARD_AT.get(tile)
            title = in_sentence(card) if card else tile_title(state.setup.board, tile).lower()
            yield f"as {title}" if copied else title + _THEN
        case h.Turned(homeward=homeward):
            if mine:
                yield "turn for home" if homeward else "outward again"
        case h.Fizzled(reason="asleep"):
            yield "sleeps on one die"
        case h.Fizzled():
            yield "no effect"
        case h.ShieldGained():
            yield "gain a shield"
        case h.ShieldSpent():
            yield "your shield is spent" if mine else f"{names[happening.seat]}'s shield is spent"
        case h.Owed(card=card):
            yield CARD_WORDS[card].owed_ahead
        case h.DuelBegan(rival=rival):
            yield f"duel with {names[rival]}"
        case h.Won():
            yield "you win" if mine else f"victory for {names[happening.seat]}"
        case h.TurnBegan() | h.Threw() | h.Chose() | h.TurnSkipped() | h.DuelDecided():
            pass
        case _:
            assert_never(happening)


def _ends(state: State, option: str, turn: list[h.Happening]) -> str:
    """Where each pawn that moves would end: "you to 27, Cy to 1 (Death)"."""
    asked, names = pending(state).seat, state.setup.names
    ends: dict[int, int] = {}
    notes: list[str] = []
    for happening in turn:
        match happening:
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
