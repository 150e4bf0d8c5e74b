"""How pawns move: the scratch copy of a state that one event is played out on."""

from engine.board import FIRST_TILE, HOME_TILE, LAST_TILE
from engine.cards import DEATH, Card
from engine.happenings import (
    Cause,
    Happening,
    Moved,
    ShieldSpent,
    Swapped,
    TileActed,
    Turned,
    Won,
)
from engine.state import Pawn, Question, State


class GameWon(Exception):
    """Unwinds whatever was being resolved, since a win ends the game at once."""


class Play:
    """Lives for one call of `apply`. `turn` is the seat whose pawn lands."""

    def __init__(self, state: State) -> None:
        self.setup, pawns, self.turn, self.turn_number, _, self.last_special, _ = state
        self.pawns = list(pawns)
        self.question: Question | None = None
        self.winner: int | None = None
        self.happenings: list[Happening] = []
        self.landing = False  # whether the tile that the last move reached has yet to act
        self.direction = 1  # of the landing pawn's last step
        self.total = 0  # of the last throw
        self.one_die = False  # whether the player took one die of that throw and left the other

    def state(self) -> State:
        return State(
            self.setup,
            tuple(self.pawns),
            self.turn,
            self.turn_number,
            self.question,
            self.last_special,
            self.winner,
        )

    def others(self) -> tuple[int, ...]:
        """The other seats, in turn order."""
        return (*range(self.turn + 1, len(self.pawns)), *range(self.turn))

    def ask_roll(self, card: Card | None = None) -> None:
        one_die = self.pawns[self.turn].homeward and self.setup.rules.ending == "exact"
        self.question = Question(self.turn, "roll", 1 if one_die else 2, (), card)

    def walk(self, steps: int, cause: Cause) -> None:
        """A move that ends in a landing."""
        move = self.shift(self.turn, steps, cause)
        self.direction = -1 if steps < 0 or move.bounced else 1
        # Death may have taken the pawn already, and then it lands nowhere.
        self.landing = self.pawns[self.turn].tile == move.end

    def shift(self, seat: int, steps: int, cause: Cause) -> Moved:
        start = self.pawns[seat].tile
        end = start + steps
        bounced = False
        if end > LAST_TILE:
            bounced = self.setup.rules.ending == "bounce"
            end = 2 * LAST_TILE - end if bounced else LAST_TILE
        elif end < FIRST_TILE:
            end = FIRST_TILE
        move = Moved(seat, start, end, cause, steps, bounced)
        self.happenings.append(move)
        self._rest(seat, end, bounced)
        return move

    def jump(self, seat: int, tile: int, cause: Card) -> None:
        self.happenings.append(Moved(seat, self.pawns[seat].tile, tile, cause))
        self._rest(seat, tile, False)

    def swap(self, other: int, cause: Card) -> None:
        mine, theirs = self.pawns[self.turn].tile, self.pawns[other].tile
        self.happenings.append(Swapped(self.turn, other, theirs, mine, cause))
        self._rest(self.turn, theirs, False)
        self._rest(other, mine, False)

    def shielded(self, seat: int, cause: Cause) -> bool:
        """Spend the pawn's shield on this penalty, if it can be."""
        pawn = self.pawns[seat]
        if not pawn.shield or pawn.homeward:
            return False
        self.pawns[seat] = pawn._replace(shield=False)
        self.happenings.append(ShieldSpent(seat, cause))
        return True

    def push_back(self, seat: int, steps: int, cause: Cause) -> None:
        """A backward shift that is a penalty."""
        if not self.shielded(seat, cause):
            self.shift(seat, -steps, cause)

    def _rest(self, seat: int, tile: int, bounced: bool) -> None:
        """End a move of any kind: facing, the win and overriding Death are all settled here."""
        _, was_homeward, shield, owed = self.pawns[seat]
        homeward = tile >= HOME_TILE and (was_homeward or bounced or tile == LAST_TILE)
        self.pawns[seat] = Pawn(tile, homeward, shield, owed)
        if homeward and tile == HOME_TILE:
            self.winner = seat
            self.happenings.append(Won(seat))
            raise GameWon
        if homeward != was_homeward or (bounced and not homeward):
            self.happenings.append(Turned(seat, homeward))
        if tile == DEATH.tile and self.setup.rules.death == "override":
            self.last_special = tile
            self.happenings.append(TileActed(seat, tile))
            self.jump(seat, FIRST_TILE, DEATH)
