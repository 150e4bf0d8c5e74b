"""The end of the race in words: which throws win, who may win next, and who only seems near."""

from engine import Pawn, State
from engine.board import HOME_TILE, LAST_TILE
from engine.outlook import PAIRS, Throws, faces_matter, next_roll, throws_that_win
from fool_tui.words.narrator import Sentence
from fool_tui.words.phrases import either, percent, with_article


def winning_throws(state: State, verb: str = "wins") -> str | None:
    """The throws with which the pending roll or arrow's die wins: "A 4 wins: 8%"."""
    winners = throws_that_win(state)
    if not winners:
        return None
    if faces_matter(state):
        which = _pairs({faces for faces, _ in winners})
    else:
        which = with_article(either([str(sum(faces)) for faces, _ in winners]))
    return f"{which[0].upper()}{which[1:]} {verb}: {_chance(winners)}"


def threats(state: State, seat: int) -> list[Sentence]:
    """A warning for each rival who can win with their next roll, the likeliest first."""
    if state.question is None:
        return []
    rolls = {rival: next_roll(state, rival) for rival in range(len(state.pawns)) if rival != seat}
    winners = {rival: throws_that_win(roll) for rival, roll in rolls.items() if roll}
    likeliest = sorted(winners, key=lambda rival: -sum(chance for _, chance in winners[rival]))
    return [
        Sentence("note", f"{{{rival}}} can win next: {_chance(winners[rival])}", (rival,))
        for rival in likeliest
        if winners[rival]
    ]


def not_home_yet(pawn: Pawn) -> str | None:
    """Why an outward pawn on the last few tiles is not as near to winning as it looks."""
    if pawn.homeward or pawn.tile < HOME_TILE:
        return None
    return f"Still outward: touch {LAST_TILE}, then stop on {HOME_TILE}"


def _chance(throws: Throws) -> str:
    return percent(round(sum(chance for _, chance in throws), 9))


def _pairs(winners: set[tuple[int, ...]]) -> str:
    """Free will's winning pairs as briefly as they go: by one die, by total, then one by one."""
    losers = [faces for faces, _ in PAIRS if faces not in winners]
    dice = {face for faces in winners for face in faces}.difference(*losers)
    others = [faces for faces in sorted(winners) if dice.isdisjoint(faces)]
    totals = {sum(faces) for faces in others}.difference(map(sum, losers))
    parts = []
    if dice:
        parts.append(f"{with_article(either([*map(str, sorted(dice))]))} on a die")
    if totals:
        total = either([*map(str, sorted(totals))])
        parts.append("in all" if totals == dice else f"a total of {total}")
    parts += [f"{low}+{high}" for low, high in others if low + high not in totals]
    return either(parts)
