"""Options that `play`, `host`, `join` and `resume` share."""

import argparse

from fool_tui.cli import options
from fool_tui.storage.records import CLOCKS

GAMES = range(1, 10_001)


def add_games(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--games",
        type=options.number_in(GAMES),
        default=1,
        metavar="N",
        help="in plain and JSON modes, stay for so many games (default: 1)",
    )


def add_clock(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--clock",
        type=options.number_in(CLOCKS),
        metavar="SECONDS",
        help="the time for each answer, after which a bot gives it (default: no clock)",
    )
