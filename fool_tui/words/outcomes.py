"""What each option of a choice would do, up to the end of the turn or the next question."""

from collections.abc import Iterator
from itertools import takewhile
from typing import assert_never

from engine import Choice, State, apply, cards
from engine import happenings as h
from engine.cards import CARD_AT, Card
from engine.refusals import pending
from fool_tui.words.tiles import CARD_WORDS, in_sentence, tile_title

_NEXT = {"roll": "roll again", "arrow": "throw one die", "player": "choose a player"}
_THEN = "\0"  # follows a tile's name; no player's name can hold it


def option_outcome(state: State, option: str) -> str:
    """Such as "to 6, footstep 3: on to 9, duel with Bob", or "Cy to 25"."""
    return ": ".join(_route(state, option))


def what_follows(state: State, option: str) -> str:
    """What the last tile that the option's move meets would do: "roll again"."""
    return _route(state, option)[-1]


def _route(state: State, option: str) -> list[str]:
    """The move in stretches, each of which but the last ends with a tile that acts."""
    question = pending(state)
    after, happenings = apply(state, Choice(question.seat, option))
    turn = list(takewhile(lambda each: not isinstance(each, h.TurnBegan), happenings))
    is_over = len(turn) < len(happenings)
    if question.card == cards.MOON:
        # The pull on the others is the same for every option.
        chosen = state.setup.names.index(option)
        turn = [each for each in turn if each.seat == chosen or isinstance(each, h.Won)]
    # The Moon pushes a pawn and then pulls it, and only where it ends is told.
    by_moon = [each for each in turn if isinstance(each, h.Moved) and each.cause == cards.MOON]
    turn = [each for each in turn if each not in by_moon[:-1]]
    pieces = [piece for happening in turn for piece in _pieces(state, happening)]
    if not is_over and after.question and after.question.about in _NEXT:
        pieces.append(_NEXT[after.question.about])
    return ", ".join(dict.fromkeys(pieces)).removesuffix(_THEN).split(f"{_THEN}, ")


def _pieces(state: State, happening: h.Happening) -> Iterator[str]:
    names, mine = state.setup.names, happening.seat == pending(state).seat
    about_player = pending(state).about == "player"
    match happening:
        case h.Moved(start=start, end=end, cause=cause):
            if mine and cause == "roll":
                yield f"to {end}"
            elif mine and about_player:
                yield f"you to {end}"
            elif mine:
                yield f"{'back' if end < start else 'on'} to {end}"
            elif isinstance(cause, Card) and CARD_WORDS[cause].crowd and len(names) > 2:
                yield CARD_WORDS[cause].crowd
            else:
                yield f"{names[happening.seat]} to {end}"
        case h.Swapped(other=other, tile=tile, other_tile=other_tile) if about_player:
            yield f"you to {tile}, {names[other]} to {other_tile}"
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
        case h.Fizzled(reason="overshoot"):
            yield "the roll is lost"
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
