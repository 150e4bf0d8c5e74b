"""How near the instant estimate comes to rollouts, and whether it is calibrated. About 25 minutes
of one core, shared among all there are.

A position is a step drawn evenly from a seeded game between casual bots, one from each game; none
was used in fitting the estimate. Its truth is each seat's share of the wins in seeded rollouts
by casual bots, whose own noise (about half a point at 5,000) is part of every error here. The
error is the mean, over positions and seats, of the distance from that truth.

Calibration takes every fifth position of further games, sorts each seat's estimate into bands of
ten points, and compares a band's mean with how often those seats did win their games.
"""

from concurrent.futures import ProcessPoolExecutor
from random import Random
from statistics import fmean

from engine import CLASSIC, History, HouseRules, Player, Setup, make_bot
from engine.odds import estimate, refine
from engine.rollouts import next_event, play_out
from fool_tui.storage.boards import find_board
from tests.benchmarks.figure import Figure

PLAYERS = (2, 4, 6)
POSITIONS = 200
ROLLOUTS = 5_000
CALIBRATION_GAMES = 5_000


def measure():
    for players in PLAYERS:
        states, truths = sample(setup_for(players), "report", POSITIONS, ROLLOUTS)
        what = f"{players} players, {POSITIONS} positions, {ROLLOUTS:,} rollouts each"
        yield accuracy(what, states, truths)
        refined = [refine(state, 500, Random(number)) for number, state in enumerate(states)]
        before, after = error(map(estimate, states), truths), error(refined, truths)
        what = f"{players} players, refined by 500 rollouts"
        yield Figure(what, f"{after:.2f} points", "no worse than unrefined", after <= before)
    for players in PLAYERS:
        states, truths = sample(setup_for(players), "random", 70, 3_000, "random")
        what = f"{players} players who go on to choose at random, 70 positions, 3,000 rollouts"
        yield accuracy(what, states, truths)
    for board, rules in (
        ("quick", HouseRules(ending="stop")),
        ("cruel", HouseRules(ending="exact", death="ordinary")),
    ):
        for players in (2, 4):
            states, truths = sample(setup_for(players, find_board(board), rules), board, 40, 2_000)
            what = f"{players} players, {board} board, ending={rules.ending}, death={rules.death}"
            yield accuracy(f"{what}, 40 positions, 2,000 rollouts", states, truths)
    yield from calibration()


def setup_for(players, board=CLASSIC, rules=None):
    return Setup([Player(f"P{seat}") for seat in range(players)], board, rules or HouseRules())


def game(setup, rng):
    history = History(setup)
    while history.state.question:
        history.append(next_event(history.state, rng))
    return history


def position(setup, label):
    rng = Random(f"position {len(setup.players)} {label}")
    history = game(setup, rng)
    return history.steps[int(rng.random() * history.count)].state


def truth(state, label, rollouts, level):
    rng, decide = Random(f"truth {label}"), make_bot(level).decide
    winners = [play_out(state, rng, 10_000, decide).winner for _ in range(rollouts)]
    return [winners.count(seat) / rollouts for seat in range(len(state.pawns))]


def sample(setup, name, count, rollouts, level="casual"):
    labels = [f"{name} {number}" for number in range(count)]
    states = [position(setup, label) for label in labels]
    with ProcessPoolExecutor() as pool:
        return states, list(pool.map(truth, states, labels, [rollouts] * count, [level] * count))


def error(guesses, truths):
    return 100 * fmean(
        abs(guessed - true)
        for guess, shares in zip(guesses, truths, strict=True)
        for guessed, true in zip(guess, shares, strict=True)
    )


def accuracy(what, states, truths):
    ours = error(map(estimate, states), truths)
    equal = error([[1 / len(shares)] * len(shares) for shares in truths], truths)
    return Figure(what, f"{ours:.2f} points (equal chances: {equal:.2f})", "under 3", ours < 3)


def calibration():
    bands = [[] for _ in range(10)]
    for players in PLAYERS:
        for number in range(CALIBRATION_GAMES):
            history = game(setup_for(players), Random(f"calibration {players} {number}"))
            for step in history.steps[number % 5 : -1 : 5]:
                for seat, chance in enumerate(estimate(step.state)):
                    bands[min(int(chance * 10), 9)].append((chance, seat == history.state.winner))
    for number, band in enumerate(bands):
        if band:
            given, won = (100 * fmean(column) for column in zip(*band, strict=True))
            what = f"given {10 * number} to {10 * number + 10}%, {len(band):,} times"
            figure = f"given {given:.1f}% on average, won {won:.1f}%"
            if len(band) < 100:  # chance alone would then often miss by five points
                yield Figure(what, figure, "too few to judge")
            else:
                yield Figure(what, figure, "within 5 points", abs(given - won) < 5)
