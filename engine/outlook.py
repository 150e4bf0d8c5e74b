"""Where the pending throw or choice can lead."""

from collections.abc import Callable
from functools import lru_cache
from itertools import combinations_with_replacement

from engine.board import MAX_FOOTSTEP
from engine.cards import CARD_AT, CLAIMS, HIEROPHANT, JUDGEMENT, JUSTICE, SWAPS
from engine.events import Choice, Event, Throw
from engine.happenings import Fizzled, Happening, Moved, Swapped
from engine.play import Play
from engine.refusals import SIDES, pending
from engine.rules import apply
from engine.state import Question, State

Throws = list[tuple[tuple[int, ...], float]]
Happenings = tuple[Happening, ...]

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

    Where a choice follows the throw, it is the chance that the tile is on offer. A card that would
    sleep doesn't count.
    """
    question = state.question
    if question is None or question.kind not in ("roll", "arrow"):
        return {}
    chances: dict[int, float] = {}
    for faces, chance in throws(state):
        for tile in landings(state, Throw(question.seat, faces), asleep=False):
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


def landings(state: State, event: Event, asleep: bool = True) -> set[int]:
    """Where the move that this event makes can end, before that tile acts."""
    after, happenings = apply(state, event)
    if len(happenings) == 1 and (choice := after.question):
        options = (Choice(choice.seat, option) for option in choice.options)
        return {tile for option in options for tile in landings(after, option, asleep)}
    if not isinstance(move := happenings[1], Moved):
        return set()
    sleeps = CARD_AT.get(move.end) in SWAPS and Fizzled(move.seat, "asleep") in happenings
    return {move.end} if asleep or not sleeps else set()


@lru_cache(256)  # everyone at a table asks about the same position
def throws_that_win(state: State) -> Throws:
    """The results of the pending roll or arrow's die with which the thrower can win at once."""
    question = state.question
    if question is None or question.kind not in ("roll", "arrow") or _is_far_from_home(state):
        return []
    seat = question.seat
    return [
        (faces, chance)
        for faces, chance in throws(state)
        if _best(state, Throw(seat, faces), lambda after, _: after.winner == seat)
    ]


def _is_far_from_home(state: State) -> bool:
    """Whether no throw, with every footstep after it, takes the pawn as far as Judgement.

    Before that card, nothing else moves a pawn twice, as it must to turn round and win.
    """
    furthest = state.pawns[state.turn].tile + 2 * SIDES
    onward = {**state.setup.board.footsteps, HIEROPHANT.tile: max(MAX_FOOTSTEP, 2 * SIDES)}
    for tile, steps in sorted(onward.items()):
        if tile <= furthest:
            furthest = max(furthest, tile + steps)
    return furthest < JUDGEMENT.tile


def chance_of_win(state: State, seat: int, within: int = 1) -> float:
    """The chance that the seat can win within so many throws, if nobody else moves."""
    if state.question is None:
        return float(state.winner == seat)
    if (roll := next_throw(state, seat)) is None:
        return 0.0
    if within == 1:
        return sum(chance for _, chance in throws_that_win(roll))

    def worth(after: State, _: Happenings) -> float:
        return chance_of_win(after, seat, within - 1)

    return sum(chance * _best(roll, Throw(seat, faces), worth) for faces, chance in throws(roll))


@lru_cache(256)
def chance_of_swap(state: State, seat: int, victim: int) -> float:
    """The chance that the seat's next throw lets it swap the victim back."""
    pawn, tile = state.pawns[seat], state.pawns[victim].tile
    is_past = pawn.tile >= min(tile, JUSTICE.tile) and pawn.owed is None
    if is_past or (roll := next_throw(state, seat)) is None:
        return 0.0

    def worth(_: State, happenings: Happenings) -> float:
        swaps = (each for each in happenings if isinstance(each, Swapped))
        return any(swap.other == victim and swap.other_tile < tile for swap in swaps)

    return sum(chance * _best(roll, Throw(seat, faces), worth) for faces, chance in throws(roll))


def _best(state: State, event: Event, worth: Callable[[State, Happenings], float]) -> float:
    """The most that the mover can make sure of, by this event and the choices that follow it."""
    after, happenings = apply(state, event)
    question = after.question
    if question is None or question.dice:
        return worth(after, happenings)
    worths = (_best(after, Choice(question.seat, option), worth) for option in question.options)
    return max(worths) if question.seat == state.turn else min(worths)


def next_throw(state: State, seat: int) -> State | None:
    """The position if this seat were to throw now, or None if a card has taken its next turn."""
    if state.question and state.question.kind in ("roll", "arrow") and state.turn == seat:
        return state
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
