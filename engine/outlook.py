"""Where the pending throw or choice can lead."""

from functools import lru_cache
from itertools import combinations_with_replacement

from engine.cards import CLAIMS
from engine.events import Choice, Throw
from engine.happenings import Moved
from engine.play import Play
from engine.refusals import SIDES, pending
from engine.rules import apply
from engine.state import Question, State

Result = tuple[tuple[int, ...], float]  # faces, and their chance
Throws = list[Result]

# By the number of dice, one throw for each total, with its chance.
TOTALS: dict[int, Throws] = {
    1: [((face,), 1 / SIDES) for face in range(1, SIDES + 1)],
    2: [
        ((total // 2, total - total // 2), (SIDES - abs(total - SIDES - 1)) / SIDES**2)
        for total in range(2, 2 * SIDES + 1)
    ],
}
# Each pair of faces, the lower first, with its chance.
PAIRS: Throws = [
    ((low, high), (1 if low == high else 2) / SIDES**2)
    for low, high in combinations_with_replacement(range(1, SIDES + 1), 2)
]


def faces_matter(state: State) -> bool:
    """Whether the pending throw is one whose dice the player may take apart."""
    pawn = state.pawns[state.turn]
    free = state.setup.rules.move == "either" and not pawn.homeward and pawn.owed is None
    return free and pending(state).kind == "roll"


def throws(state: State) -> Throws:
    """The pending throw's results that the rules tell apart, each with its chance."""
    return PAIRS if faces_matter(state) else TOTALS[pending(state).dice]


def reach(state: State) -> dict[int, float]:
    """Each tile that the pending roll or arrow can land on, with the chance that it does.

    Where a choice follows the throw, it is the chance that the tile is on offer.
    """
    chances: dict[int, float] = {}
    for (_, chance), tiles, _ in _prospects(state):
        for tile in tiles:
            chances[tile] = chances.get(tile, 0) + chance
    return dict(sorted(chances.items()))


def option_tiles(state: State) -> dict[str, int]:
    """The tile that stands for each option: where the move lands, or where the player is.

    Two options may share a tile, and one whose roll would be lost has none.
    """
    question = state.question
    if question is None:
        return {}
    if question.about == "player":
        return {name: state.tiles[name] for name in question.options}
    return {
        option: tile
        for option in question.options
        for tile in landings(state, Choice(question.seat, option))
    }


def landings(state: State, event: Throw | Choice) -> set[int]:
    """Where the move that this event makes can end, before that tile acts."""
    return set(_prospect(state, event, event.seat)[0])


def throws_that_win(state: State) -> Throws:
    """The results of the pending roll or arrow's die with which the thrower can win at once."""
    return [throw for throw, _, wins in _prospects(state) if wins]


@lru_cache(64)  # everyone at a table asks about the same position
def _prospects(state: State) -> list[tuple[Result, tuple[int, ...], bool]]:
    question = state.question
    if question is None or question.kind not in ("roll", "arrow"):
        return []
    seat = question.seat
    return [(each, *_prospect(state, Throw(seat, each[0]), seat)) for each in throws(state)]


def _prospect(state: State, event: Throw | Choice, seat: int) -> tuple[tuple[int, ...], bool]:
    """The event's landings, and whether the seat can make sure of a win after it."""
    after, happenings = apply(state, event)
    if len(happenings) == 1 and (choice := after.question):
        options = (_prospect(after, Choice(choice.seat, each), seat) for each in choice.options)
        tiles, wins = zip(*options, strict=True)
        return tuple({*sum(tiles, ())}), any(wins) if choice.seat == seat else all(wins)
    move = happenings[1]
    return (move.end,) if isinstance(move, Moved) else (), _wins(after, seat)


def _wins(state: State, seat: int) -> bool:
    """Whether the seat has won, or can make sure of it with no further throw."""
    question = state.question
    if question is None or question.dice:
        return state.winner == seat
    wins = (_wins(apply(state, Choice(question.seat, each))[0], seat) for each in question.options)
    return any(wins) if question.seat == seat else all(wins)


def next_roll(state: State, seat: int) -> State | None:
    """The position if this seat were to roll now, or None if a card has taken its next turn."""
    owed = state.pawns[seat].owed
    if owed and CLAIMS[owed] in ("skip", "walk"):
        return None
    play = Play(state._replace(turn=seat))
    play.ask_roll()
    return play.state()


def duel_ends(state: State) -> tuple[State, State]:
    """The positions after the pending duel: if the seat that is asked wins it, and if it loses."""
    question = pending(state)
    rival = question.rival if question.seat == state.turn else question.seat
    assert rival is not None
    # The lander's die is taken to be a 3, which the rival can both beat and go under.
    halfway = state._replace(question=Question(rival, "duel", 1, held=3, rival=state.turn))
    high, low = (apply(halfway, Throw(rival, (face,)))[0] for face in (SIDES, 1))
    return (high, low) if question.seat == rival else (low, high)
