"""Where the pending throw can lead."""

from engine.events import Choice, Throw
from engine.happenings import Moved
from engine.refusals import SIDES
from engine.rules import apply
from engine.state import State

# One throw for each total, with its chance: the rules look at nothing but the total.
THROWS: dict[int, list[tuple[tuple[int, ...], float]]] = {
    1: [((face,), 1 / SIDES) for face in range(1, SIDES + 1)],
    2: [
        ((total // 2, total - total // 2), (SIDES - abs(total - SIDES - 1)) / SIDES**2)
        for total in range(2, 2 * SIDES + 1)
    ],
}


def reach(state: State) -> dict[int, float]:
    """Each tile that the pending roll or arrow can land on, with the chance that it does.

    Where Temperance or the Devil adds a choice, it is the chance that the tile is on offer.
    """
    question = state.question
    if question is None or question.kind not in ("roll", "arrow"):
        return {}
    chances: dict[int, float] = {}
    for faces, chance in THROWS[question.dice]:
        for tile in landings(state, Throw(question.seat, faces)):
            chances[tile] = chances.get(tile, 0) + chance
    return dict(sorted(chances.items()))


def landings(state: State, event: Throw | Choice) -> set[int]:
    """Where the move that this event makes can end, before that tile acts."""
    after, happenings = apply(state, event)
    if len(happenings) == 1 and (choice := after.question):
        options = (Choice(choice.seat, option) for option in choice.options)
        return {tile for option in options for tile in landings(after, option)}
    move = happenings[1]
    return {move.end} if isinstance(move, Moved) else set()
