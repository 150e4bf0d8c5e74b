"""A finished game as a spread of three cards: those that did most for or against one player."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from engine import History
from engine import happenings as h
from engine.cards import CARD_AT, Card
from engine.odds.chances import estimate, if_standing
from fool_tui.words.narrator import Sentence
from fool_tui.words.phrases import listed, percent
from fool_tui.words.tiles import CARD_WORDS, in_sentence

_SPREAD = 3


class Drawn(NamedTuple):
    card: Card
    number: int  # of the event in which it acted
    gain: float  # in the player's chance of winning, against a plain tile in the card's place
    sentence: Sentence


def spread_of(history: History, seat: int, is_reader: bool = True) -> list[Drawn]:
    """Three different cards in game order, if so many acted. It needs the odds, so use a thread.

    The reader is called "you", and anyone else by name.
    """
    greatest: dict[Card, Drawn] = {}
    for drawn in sorted(_drawn(history, seat, is_reader), key=lambda one: -abs(one.gain)):
        greatest.setdefault(drawn.card, drawn)
    return sorted(list(greatest.values())[:_SPREAD], key=lambda one: one.number)


def _drawn(history: History, seat: int, is_reader: bool) -> Iterator[Drawn]:
    """The first card of each event, with all that came of it before the next throw or turn."""
    steps = history.steps
    for number, (_, after, happenings) in enumerate(steps):
        acted = [one for one in happenings if isinstance(one, h.TileActed) and one.tile in CARD_AT]
        if not acted:
            continue
        before, (lander, tile, _) = steps[number - 1].state, acted[0]
        happenings = happenings[happenings.index(acted[0]) :]
        if after.question and after.question.about == "player" and number < history.count:
            after, happenings = steps[number + 1].state, happenings + steps[number + 1].happenings
        turn = list(takewhile(lambda one: not isinstance(one, h.TurnBegan), happenings))
        if deeds := _deeds(turn, seat, is_reader):
            following = before._replace(turn=(before.turn + 1) % len(before.pawns))
            plain, real = if_standing(following, {lander: tile})[seat], estimate(after)[seat]
            words = f"In turn {before.turn_number}, {in_sentence(CARD_AT[tile])} {listed(deeds)}."
            if percent(plain) != percent(real):
                whose = "your" if is_reader else f"{{{seat}}}'s"
                words += f" It made {whose} chance {percent(real)} instead of {percent(plain)}."
            yield Drawn(CARD_AT[tile], number, real - plain, Sentence("card", words))


def _deeds(turn: list[h.Happening], seat: int, is_reader: bool) -> list[str]:
    """What a card did. Of a crowd that it moved, only this seat and the lander are told."""

    def who(other: int) -> str:
        return "you" if is_reader and other == seat else f"{{{other}}}"

    lander, deeds = turn[0].seat, []
    journeys: dict[int, tuple[int, int]] = {}
    for happening in turn:
        match happening:
            case h.Fizzled() | h.ShieldSpent() if happening.seat == lander:
                return []
            case h.Swapped(other=other, tile=tile, other_tile=start) if tile != start:
                deeds.append(f"swapped {who(lander)} on {start} with {who(other)} on {tile}")
            case h.Moved(seat=mover, start=start, end=end):
                journeys[mover] = journeys.get(mover, (start, end))[0], end
            case h.TileActed(tile=tile) if tile in CARD_AT:
                if deed := CARD_WORDS[CARD_AT[tile]].deed:
                    deeds.append(deed.format(who(lander)))
    moves = [
        f"took {who(mover)} from {start} to {end}"
        for mover, (start, end) in journeys.items()
        if start != end and (len(journeys) <= 2 or mover in (seat, lander) or abs(end - start) > 1)
    ]
    wins = [f"gave {who(one.seat)} the game" for one in turn if isinstance(one, h.Won)]
    return [*moves, *deeds, *wins]
