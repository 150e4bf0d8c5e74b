"""What a game means for those who played it. Records, series, the ladder and reports all read this.

- A win is a person's own if they gave their seat's last answer, and at least half of its answers.
  Otherwise they have left the game, and lost it. Those who stayed lose nothing to their stand-in.
- A resignation is a loss at once. Before the seat's first answer it is only backing out, and a win
  that is taken because everybody backed out doesn't count.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine import History
from engine.board import FIRST_TILE
from engine.cards import CARD_AT, WORLD
from engine.happenings import Happening, TileActed, Won
from fool_tui.storage.frames import Record
from fool_tui.storage.records import FOR_GOOD, SeatChange, unpack_header
from fool_tui.words.phrases import sentence

# A stand-in is any bot in a person's seat, for a while or for good.
Answerer = Literal["person", "clock", "stand_in", "bot"]
Outcome = Literal["play", "resignation", "abandoned"]
Mark = Literal["win", "loss"]


class Recorded:
    """The facts of a game, from which its result is derived. `Recording` takes them in."""

    def __init__(self, first: Record) -> None:
        self.header = unpack_header(first)
        self.history = History(self.header.setup)
        self.records = [first]
        self.seat_changes: list[SeatChange] = []
        self.timed_out: set[int] = set()  # the events that a clock answered, by number
        self.last_throws: set[int] = set()  # those that a player made after resigning, on a LAN
        self.resigning: dict[int, int] = {}  # by seat, the events before a ResigningRecord
        self.checksum = 0
        self._latest: dict[int, SeatChange] = {}  # the change that holds for each seat

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on. `State.winner` knows only of play."""
        if self.history.state.winner is not None:
            return "play"
        if not (changes := self._latest.values()):
            return None
        # Release 1.0 knew nothing of a win that was taken, and may have played on.
        if any(each.kind == "took_win" and each.after == self.history.count for each in changes):
            return "resignation"
        if not any(each.kind == "resigned" for each in changes):
            return None
        people = {seat for seat, player in enumerate(self.header.setup.players) if not player.bot}
        gone = {each.seat for each in changes if each.kind in FOR_GOOD}
        return "abandoned" if people <= gone else None


class SeatResult(NamedTuple):
    name: str
    bot: str | None  # the level, if the seat was a bot's from the start
    mark: Mark | None
    resigned: bool = False
    backed_out: bool = False  # resigned before the seat's first answer
    left: bool = False  # the clock or a stand-in has played in the person's place
    cards: bytes = b""  # the number of each card that acted for the player, in order


class Result(NamedTuple):
    """An unfinished game has one too, with a loss for anyone who has resigned."""

    id: str
    started: int
    free_will: bool
    practice: bool
    turns: int
    events: int
    checksum: int  # of the file's records, which tells apart two games with one id
    outcome: Outcome | None
    winning_seat: int | None  # whoever played it
    seats: tuple[SeatResult, ...]

    @property
    def winner(self) -> str | None:
        """The name of the winning seat. See `credited`."""
        return None if self.winning_seat is None else self.seats[self.winning_seat].name

    @property
    def credited(self) -> bool:
        """Whether the winning seat's own player has the win."""
        return self.winning_seat is not None and self.seats[self.winning_seat].mark == "win"

    @property
    def ending(self) -> str:
        return ending(self.outcome, self.winner, self.credited)

    @property
    def headline(self) -> str:
        """The ending, to begin a sentence with. A name keeps its own case."""
        named_first = self.credited or self.outcome == "resignation"
        return self.ending if named_first else sentence(self.ending)

    def winner_line(self) -> dict[str, object]:
        """The ending as JSON, in exports and the line protocol alike."""
        line: dict[str, object] = {"winner": self.winner}
        if self.outcome != "play":
            line["by"] = self.outcome
        elif not self.credited:
            line["credited"] = False
        return line


def ending(outcome: Outcome | None, winner: str | None, credited: bool) -> str:
    """The one wording of how a game ended."""
    match outcome:
        case None:
            return "unfinished"
        case "abandoned":
            return "abandoned"
        case "resignation":
            return f"{winner} wins by resignation{'' if credited else ' (too early to count)'}"
        case "play" if credited:
            return f"{winner} wins"
    return f"a bot wins in {winner or 'a player'}'s seat"


def result_of(game: Recorded) -> Result:
    header, history = game.header, game.history
    seats = [_seat_result(game, seat) for seat in range(len(header.setup.players))]
    winner = history.state.winner
    if game.outcome == "resignation":
        winner = [change.seat for change in game.seat_changes if change.kind == "took_win"][-1]
    return Result(
        header.id,
        header.started,
        header.setup.rules.move == "either",
        _is_practice(game),
        history.state.turn_number,
        history.count,
        game.checksum,
        game.outcome,
        winner,
        tuple(
            seat._replace(mark=_mark(number, seats, game.outcome, winner))
            for number, seat in enumerate(seats)
        ),
    )


def holders(game: Recorded, seat: int) -> list[Answerer]:
    """Who had the seat at each step of the history. The clock has it for one answer at a time."""
    steps = game.history.steps
    if game.header.setup.players[seat].bot:
        return ["bot"] * len(steps)
    held: list[Answerer] = ["person"] * len(steps)
    for change in game.seat_changes:
        if change.seat == seat and change.kind != "took_win":
            holder: Answerer = "person" if change.kind == "returned" else "stand_in"
            held[change.after + 1 :] = [holder] * (len(steps) - change.after - 1)
            if change.kind in FOR_GOOD:
                break
    for number in game.timed_out:
        if (event := steps[number].event) and event.seat == seat and held[number] == "person":
            held[number] = "clock"
    return held


def answerers_of(game: Recorded) -> dict[int, Answerer]:
    """Who made each answer, by the number of its event."""
    held = [holders(game, seat) for seat in range(len(game.header.setup.players))]
    events = enumerate(game.history.events, 1)
    return {number: held[event.seat][number] for number, event in events}


def _seat_result(game: Recorded, seat: int) -> SeatResult:
    player, held = game.header.setup.players[seat], holders(game, seat)
    answers = [n for n, event in enumerate(game.history.events, 1) if event.seat == seat]
    changes = [change for change in game.seat_changes if change.seat == seat]
    resignations = (change.after for change in changes if change.kind == "resigned")
    resigned_at = next(resignations, None)
    # On a LAN one who resigns still makes their pending throw. It is marked so in every copy, but
    # the news itself may miss a peer, and so can't undo a win that another's answer brought.
    last_throws = len(game.last_throws.intersection(answers))
    was_given_win = game.history.state.winner == seat and game.history.count not in answers
    is_resigning = last_throws > 0 or (seat in game.resigning and not was_given_win)
    resigned = resigned_at is not None or is_resigning
    answered = sum(resigned_at is None or number <= resigned_at for number in answers) - last_throws
    for_good = resigned or any(change.kind in FOR_GOOD for change in changes)
    standing_in = bool(changes) and changes[-1].kind == "stand_in"
    own = [held[number] in ("person", "bot") for number in answers]
    finished_by_another = bool(own) and (not own[-1] or 2 * sum(own) < len(own))
    cards = [
        card
        for step, holder in zip(game.history.steps, held, strict=True)
        for happening in step.happenings
        if happening.seat == seat and holder != "stand_in"
        if (card := _card_met(happening)) is not None
    ]
    return SeatResult(
        player.name,
        player.bot,
        mark=None,
        resigned=resigned,
        backed_out=resigned and not answered,
        left=for_good or standing_in or finished_by_another,
        cards=bytes(cards),
    )


def _mark(
    number: int, seats: Sequence[SeatResult], outcome: Outcome | None, winner: int | None
) -> Mark | None:
    seat = seats[number]
    if seat.backed_out:
        return None
    if seat.resigned:
        return "loss"
    if outcome is None:
        return None
    if outcome == "play" and winner is not None:
        if seat.left:
            return "loss"
        if number == winner:
            return "win"
        # The seat of someone who backed out has been a bot's all along.
        return None if seats[winner].left and not seats[winner].backed_out else "loss"
    if not any(other.resigned and not other.backed_out for other in seats):
        return None
    if outcome == "abandoned":
        return "win" if seat.bot else "loss"
    return "win" if number == winner else "loss"


def _card_met(happening: Happening) -> int | None:
    if isinstance(happening, Won):
        return WORLD.number
    if isinstance(happening, TileActed) and happening.tile in CARD_AT and not happening.copied:
        return CARD_AT[happening.tile].number
    return None


def _is_practice(game: Recorded) -> bool:
    """Whether anybody chose the position or the dice. Real dice may be typed again."""
    header = game.header
    return (
        header.practice
        or header.seed is not None
        or header.origin is not None
        or any(player.start != FIRST_TILE for player in header.setup.players)
        or (header.dice != "manual" and _throw_taken_back(game))
    )


def _throw_taken_back(game: Recorded) -> bool:
    kinds: list[str] = []
    for record in game.records:
        if record["type"] in ("throw", "choice"):
            kinds.append(record["type"])
        elif record["type"] == "take_back":
            if "throw" in kinds[record["to"] :]:
                return True
            del kinds[record["to"] :]
    return False
