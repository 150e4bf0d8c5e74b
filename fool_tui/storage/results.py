"""A finished game, cut down to what the players' records are counted from."""

from typing import Any, NamedTuple

from engine.board import FIRST_TILE
from engine.cards import CARD_AT, WORLD
from engine.happenings import TileActed, Won
from fool_tui.storage.recording import Recording


class SeatResult(NamedTuple):
    name: str
    bot: str | None  # the level, if the seat was a bot's from the start
    won: bool  # never for a person whose seat a bot had taken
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
    winner = history.state.winner
    if winner is None:
        return None
    handed = {each.seat for each in recording.hand_overs}
    seats = tuple(
        SeatResult(player.name, player.bot, seat == winner and seat not in handed, cards)
        for seat, (player, cards) in enumerate(
            zip(header.setup.players, _cards_met(recording), strict=True)
        )
    )
    return Result(
        header.id,
        header.started,
        header.setup.rules.move == "either",
        is_practice(recording),
        history.state.turn_number,
        history.count,
        recording.checksum,
        False,
        seats,
    )


def is_practice(recording: Recording) -> bool:
    """Whether anybody chose the position or the dice. Real dice may be typed again."""
    header = recording.header
    return (
        header.seed is not None
        or any(player.start != FIRST_TILE for player in header.setup.players)
        or (header.dice != "manual" and _throw_taken_back(recording))
    )


def last_own_event(recording: Recording, seat: int) -> int:
    """The number of the last event before a bot took the seat for good."""
    handed = (each.after for each in recording.hand_overs if each.seat == seat)
    return min(handed, default=recording.history.count)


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
    until = [last_own_event(recording, seat) for seat in seats]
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
            if number <= until[happening.seat]:
                met[happening.seat].append(card.number)
    return list(map(bytes, met))
