"""Fit the network of `engine.odds.free_will.crowd`: python -m tests.benchmarks.fit_odds both

It rewrites the weights for that value of the house rule `swap`, in about five minutes of one core.
In each round, expert bots with the weights so far play on new random boards, and the network learns
to predict its own later estimates and, in the end, the winner (temporal-difference learning). No
shipped board takes part, so all of those can be used to test it.
"""

import sys
from pathlib import Path
from random import Random
from textwrap import wrap

import numpy as np

from engine import Board, HouseRules, Player, Setup, apply, make_bot, start
from engine.house_rules import HOUSE_RULES
from engine.odds.free_will import weights
from engine.odds.free_will.crowd import Crowd
from engine.rollouts import next_event
from engine.setup import MAX_PLAYERS
from tests.support.random_setups import FREE_TILES

UNITS = 20
ROUNDS = 9
TABLES = (3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 6)  # the players on each of a round's boards
GAMES = 90  # on each board
KEPT_ROUNDS = 6  # older games were played by worse bots
EXPLORE = 0.06  # the share of choices made at random, so that poor options get a value too
TRACE = 0.6  # how far a position's target looks past the next position
DECAY = 0.003  # without it, weights that raise every score alike drift until they overflow
MOST_TURNS = 300


def random_board(rng):
    tiles = rng.sample(FREE_TILES, rng.randint(8, 24))
    split = rng.randint(len(tiles) // 4, len(tiles) - 2)
    longest = rng.choice([5, 5, 12])
    footsteps = {tile: rng.randint(1, longest) for tile in tiles[:split]}
    arrows = {tile: rng.choice(["forward", "backward"]) for tile in tiles[split:]}
    return Board("Random", footsteps, arrows)


def random_rules(rng, swap):
    values = {name: list(HOUSE_RULES[name]) for name in ("ending", "death")}
    drawn = {name: rng.choice([each[0], *each]) for name, each in values.items()}
    return HouseRules(**drawn, move="either", swap=swap)


class Positions:
    """Games as arrays by position and seat. A position's successor is the next row."""

    def __init__(self):
        self.inputs, self.seated, self.winners, self.strayed = [], [], [], []

    def play(self, setup, crowd, rng):
        expert, wild, count = make_bot("expert"), make_bot("random"), len(setup.players)
        state, rows, strayed = start(setup), [], []
        while (question := state.question) and state.turn_number < MOST_TURNS:
            if question.kind == "roll":
                inputs = crowd.inputs(state)
                rows.append(inputs[-state.turn :] + inputs[: -state.turn])
                strayed.append(False)
            strays = not question.dice and rng.random() < EXPLORE
            strayed[-1] |= strays
            state, _ = apply(state, next_event(state, rng, (wild if strays else expert).decide))
        if state.winner is not None:
            padding = (0, 0), (0, MAX_PLAYERS - count), (0, 0)
            self.inputs.append(np.pad(np.array(rows, np.float32), padding))
            self.seated += [np.arange(MAX_PLAYERS) < count] * len(rows)
            self.winners += [-1] * (len(rows) - 1) + [state.winner]
            self.strayed += strayed

    def arrays(self):
        rest = self.seated, self.winners, self.strayed
        return np.concatenate(self.inputs), *map(np.array, rest)


class Network:
    def __init__(self, inputs):
        self.rng = np.random.default_rng(1)
        inward = self.rng.normal(0, 0.3, (inputs, UNITS)).astype(np.float32)
        self.parts = [inward, np.zeros(UNITS, np.float32)]
        self.means = [np.zeros_like(part) for part in self.parts]
        self.squares = [np.full_like(part, 1e-6) for part in self.parts]

    def forward(self, inputs, seated):
        inward, outward = self.parts
        levels = np.maximum(inputs.reshape(-1, len(inward)) @ inward, 0)
        scores = np.where(
            seated, inputs[..., 0] + (levels @ outward).reshape(seated.shape), -np.inf
        )
        strengths = np.exp(scores - scores.max(1, keepdims=True))
        return strengths / strengths.sum(1, keepdims=True), levels

    def targets(self, inputs, seated, winners, strayed):
        """What came after each position. A random choice says nothing of what went before it."""
        own = self.forward(inputs, seated)[0]
        going_on = ((winners < 0) & ~strayed)[:, None]
        ends = np.where(strayed[:, None], own, np.eye(MAX_PLAYERS, dtype=np.float32)[winners])
        targets = own
        for _ in range(12):
            later = np.roll((1 - TRACE) * own + TRACE * targets, -1, 0)
            targets = np.where(going_on, later, ends)
        return targets

    def learn(self, inputs, seated, winners, strayed, rate):
        """One pass of Adam over the cross-entropy."""
        targets = self.targets(inputs, seated, winners, strayed)
        order = self.rng.permutation(np.flatnonzero(~strayed))
        for batch in np.array_split(order, len(order) // 512):
            chances, levels = self.forward(inputs[batch], seated[batch])
            errors = (chances - targets[batch]).reshape(-1) / len(batch)
            inner = errors[:, None] * self.parts[1] * (levels > 0)
            slopes = inputs[batch].reshape(len(errors), -1).T @ inner, errors @ levels
            for part, mean, square, slope in zip(
                self.parts, self.means, self.squares, slopes, strict=True
            ):
                mean += 0.1 * (slope - mean)
                square += 0.002 * (slope**2 - square)
                part -= rate * (mean / (np.sqrt(square) + 1e-5) + DECAY * part)

    def units(self):
        inward, outward = (part.astype(float).round(3) for part in self.parts)
        return list(zip(outward.tolist(), map(tuple, inward.T.tolist()), strict=True))


def play_round(rng, swap):
    positions = Positions()
    for count in TABLES:
        board, rules = random_board(rng), random_rules(rng, swap)
        crowd = Crowd(board, rules, count)
        for number in range(GAMES):
            # People leave pawns where experts wouldn't, so some games begin from anywhere.
            starts = [rng.randint(1, 81) if number % 3 == 0 else 1 for _ in range(count)]
            players = [Player(f"P{seat}", start=tile) for seat, tile in enumerate(starts)]
            positions.play(Setup(players, board, rules), crowd, rng)
    return positions.arrays()


def write(networks):
    lines = [
        '"""The networks of `crowd`, as written by `python -m tests.benchmarks.fit_odds`."""',
        "",
        "# A hidden unit's weight in the score, and its weight for each input.",
        "Unit = tuple[float, tuple[float, ...]]",
        "# By the house rule `swap`.",
        "UNITS: dict[str, list[Unit]] = {",
    ]
    for swap, units in networks.items():
        lines.append(f'    "{swap}": [')
        for unit in units:
            if unit[0]:  # some units die in training
                lines += wrap(f"{unit},", 100, initial_indent=" " * 8, subsequent_indent=" " * 9)
        lines.append("    ],")
    Path(weights.__file__).write_text("\n".join([*lines, "}  # fmt: skip", ""]))


def main(swap):
    rng, rounds, network = Random("fit"), [], None
    weights.UNITS[swap] = []
    for number in range(1, ROUNDS + 1):
        rounds = [*rounds, play_round(rng, swap)][-min(KEPT_ROUNDS, 1 + number // 2) :]
        arrays = [np.concatenate(each) for each in zip(*rounds, strict=True)]
        network = network or Network(arrays[0].shape[-1])
        rates = [0.01] * 6 + [0.003] * 3 + [0.001]
        for rate in rates + [0.001, 0.0003, 0.0001] * 2 * (number == ROUNDS):
            network.learn(*arrays, rate)
        weights.UNITS[swap] = network.units()
        write(weights.UNITS)
        print(f"round {number} of {ROUNDS}: {len(arrays[0]):,} positions", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
