"""The end of the race in words: which throws win, what rivals threaten, and who only seems near."""

from engine import Pawn, State
from engine.board import HOME_TILE, LAST_TILE
from engine.outlook import (
    PAIRS,
    chance_of_swap,
    chance_of_win,
    faces_matter,
    next_throw,
    throws_that_win,
)
from fool_tui.words.narrator import Sentence
from fool_tui.words.phrases import either, percent, with_article

BACKED_OUT = "Everyone else backed out before playing, so this is no win."


def winning_throws(state: State, verb: str = "wins") -> str | None:
    """The throws with which the pending roll or arrow's die wins: "A 4 wins: 8%"."""
    winners = throws_that_win(state)
    if not winners:
        return None
    if faces_matter(state):
        which = _pairs({faces for faces, _ in winners})
    else:
        which = with_article(either([str(sum(faces)) for faces, _ in winners]))
    return f"{which[0].upper()}{which[1:]} {verb}: {percent(sum(chance for _, chance in winners))}"


def threats(state: State, seat: int) -> list[Sentence]:
    """A warning for each rival whose next roll can win, and then for each that can swap this seat
    back. The likeliest come first.
    """
    if state.question is None:
        return []
    rivals = [rival for rival in range(len(state.pawns)) if rival != seat]
    dangers = {
        "win": {rival: chance_of_win(state, rival) for rival in rivals},
        "swap with you": {rival: chance_of_swap(state, rival, seat) for rival in rivals},
    }
    return [
        Sentence("note", f"{{{rival}}} can {deed} next: {percent(chances[rival])}")
        for deed, chances in dangers.items()
        for rival in sorted(rivals, key=chances.__getitem__, reverse=True)
        if chances[rival]
    ]


def goal(state: State, seat: int) -> str:
    """On the last tiles, where a pawn's number alone doesn't say how near it is to winning."""
    pawn = state.pawns[seat]
    if seat == state.winner:
        return "wins"
    if not pawn.homeward:
        return f"{LAST_TILE} first" if pawn.tile >= HOME_TILE else ""
    if state.question is None or (roll := next_throw(state, seat)) is None:
        return ""
    totals = [str(sum(faces)) for faces, _ in throws_that_win(roll)]
    return f"needs {'/'.join(totals)}" if totals else "too near"


def not_home_yet(pawn: Pawn) -> str | None:
    """Why an outward pawn on the last few tiles is not as near to winning as it looks."""
    if pawn.homeward or pawn.tile < HOME_TILE:
        return None
    return f"Still outward: touch {LAST_TILE}, then stop on {HOME_TILE}"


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
