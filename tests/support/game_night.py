"""Saved games with all that an evening adds: a series, a branch, and every way to end."""

from fool_tui.storage.home import games_folder
from fool_tui.storage.records import Header, Origin, Series, pack_change, pack_event, pack_header
from tests.support.files import saved
from tests.support.games import random_game, setup_of

SETUP = setup_of(Ann=1, Bob=1)
_GAMES = (random_game(SETUP, seed) for seed in range(100))
ANN_WINS = [pack_event(event) for event in next(g for g in _GAMES if g.state.winner == 0).events]


def an_evening():
    """The files by name. Only the first two count towards the score, which ends 1 to 1."""

    def header(minute, **keys):
        return pack_header(Header(SETUP, id=f"{minute:016x}"[::-1], started=60 * minute, **keys))

    first = header(1)

    def rematch(number, **score):
        return header(number, clock=30, take_backs=False, series=Series(first["id"], number, score))

    start, late = ANN_WINS[:3], ANN_WINS[3] | {"timed_out": True}
    away = [pack_change(0, "stand_in"), ANN_WINS[4], pack_change(0, "returned")]
    ann_resigns, bob_resigns = pack_change(0, "resigned"), pack_change(1, "resigned")
    games = {
        "won": [first, *ANN_WINS],
        "resigned": [
            rematch(2, Ann=1),
            *start,
            late,
            *away,
            ann_resigns,
            pack_change(1, "took_win"),
        ],
        "stand-in": [rematch(3, Ann=1, Bob=1), *start, pack_change(0, "stand_in"), *ANN_WINS[3:]],
        "abandoned": [rematch(4, Ann=1, Bob=1), *start, bob_resigns, ann_resigns],
        "alone": [header(5), *start],
        "what-if": [header(6, origin=Origin(first["id"], 2)), *start],
    }
    return {name: saved(games_folder() / f"{name}.fool", game) for name, game in games.items()}
