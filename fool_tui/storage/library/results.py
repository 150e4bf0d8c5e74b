"""A finished game, cut down to what the players' records are counted from."""

from typing import Any, NamedTuple

from engine.board import FIRST_TILE
from engine.cards import CARD_AT, WORLD
from engine.happenings import TileActed, Won
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import FOR_GOOD


class SeatResult(NamedTuple):
    name: str
    bot: str | None  # the level, if the seat was a bot's from the start
    won: bool  # False if a bot won in a person's seat; True for the bots of an abandoned game
    cards: bytes  # the number of each card that acted for the seat, in order


class Result(NamedTuple):
    id: str
    started: int
    free_will: bool
    practice: bool
    turns: int
    events: int
    checksum: int  # of the file's records, which tells apart two games with one id
    by_resignation: bool
    seats: tuple[SeatResult, ...]

    @classmethod
    def from_list(cls, values: list[Any]) -> "Result":
        values[-1] = tuple(map(SeatResult._make, values[-1]))
        return cls._make(values)


def result_of(recording: Recording) -> Result | None:
    """None while the game is unfinished."""
    header, history = recording.header, recording.history
    if (outcome := recording.outcome) is None:
        return None
    players = header.setup.players
    if outcome.by == "abandoned":
        won = [player.bot is not None for player in players]
    else:
        won = [outcome.credited and seat == outcome.winner for seat in range(len(players))]
    seats = tuple(
        SeatResult(player.name, player.bot, has_won, cards)
        for player, has_won, cards in zip(players, won, _cards_met(recording), strict=True)
    )
    return Result(
        header.id,
        header.started,
        header.setup.rules.move == "either",
        is_practice(recording),
        history.state.turn_number,
        history.count,
        recording.checksum,
        outcome.by == "resignation",
        seats,
    )


def is_practice(recording: Recording) -> bool:
    """Whether anybody chose the position or the dice. Real dice may be typed again."""
    header = recording.header
    return (
        header.seed is not None
        or header.origin is not None
        or any(player.start != FIRST_TILE for player in header.setup.players)
        or (header.dice != "manual" and _throw_taken_back(recording))
    )


def present(recording: Recording, seat: int) -> list[bool]:
    """For each step of the history, whether the seat was its own player's and no other bot's."""
    own = [True] * len(recording.history.steps)
    for change in recording.seat_changes:
        if change.seat == seat and change.kind != "took_win":
            own[change.after + 1 :] = [change.kind == "returned"] * (len(own) - change.after - 1)
            if change.kind in FOR_GOOD:
                break
    return own


def _throw_taken_back(recording: Recording) -> bool:
    kinds: list[str] = []
    for record in recording.records:
        if record["type"] in ("throw", "choice"):
            kinds.append(record["type"])
        elif record["type"] == "take_back":
            if "throw" in kinds[record["to"] :]:
                return True
            del kinds[record["to"] :]
    return False


def _cards_met(recording: Recording) -> list[bytes]:
    seats = range(len(recording.header.setup.players))
    own = [present(recording, seat) for seat in seats]
    met = [bytearray() for _ in seats]
    for number, step in enumerate(recording.history.steps):
        for happening in step.happenings:
            if isinstance(happening, Won):
                card = WORLD
            elif (
                isinstance(happening, TileActed)
                and happening.tile in CARD_AT
                and not happening.copied
            ):
                card = CARD_AT[happening.tile]
            else:
                continue
            if own[happening.seat][number]:
                met[happening.seat].append(card.number)
    return list(map(bytes, met))
