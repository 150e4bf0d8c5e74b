"""The length and fairness of the shipped boards: 10,000 seeded games of casual bots for each."""

from collections import deque

from engine.cards import DEATH
from fool_tui.analysis.batch import Plan
from fool_tui.analysis.simulation import cores, simulate
from fool_tui.storage.boards import known_boards
from tests.benchmarks.figure import Figure

GAMES = 10_000


def measure():
    for board in known_boards().values():
        for players in (2, 4, 6):
            plan = Plan(("casual",) * players, 6, board, weigh=False)
            tally = deque(simulate(plan, GAMES, cores()), maxlen=1).pop()
            shares = [tally.seat_share(seat).value for seat in range(players)]
            figure = (
                f"{tally.mean_turns:.0f} turns, {tally.per_game(tally.acts[DEATH.tile]):.1f} "
                f"Deaths, seats win {min(shares):.1%} to {max(shares):.1%}"
            )
            fair = all(abs(share - 1 / players) < 0.025 for share in shares)
            yield Figure(
                f"{board.name}, {players} players", figure, "seats within 2.5 points", fair
            )
