"""`fool simulate`: many games between bots, and their statistics."""

import argparse
import json
from contextlib import closing, suppress
from random import SystemRandom

from engine import SetupError, make_bot
from engine.setup import BOT_LEVELS, MAX_PLAYERS, MIN_PLAYERS
from fool_tui.analysis.batch import MAX_TURNS, Plan
from fool_tui.analysis.progress import Progress
from fool_tui.analysis.tally import Tally
from fool_tui.cli import options

GAMES = range(1, 10**9 + 1)
JOBS = range(1, 1025)
TURNS = range(1, 100_001)
_INTERRUPTED = 130


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool simulate --games 20000 --players 4 --rule ending=exact"
    players = range(MIN_PLAYERS, MAX_PLAYERS + 1)
    for flag, allowed, default, meaning in (
        ("--games", GAMES, 10_000, "how many to play (default: 10,000)"),
        ("--players", players, None, "seats at each (default: one for each strategy, or 4)"),
        ("--jobs", JOBS, None, "processes to use (default: one for each core)"),
        ("--max-turns", TURNS, MAX_TURNS, f"where a game is stopped (default: {MAX_TURNS:,})"),
    ):
        kind = options.number_in(allowed)
        parser.add_argument(flag, type=kind, default=default, metavar="N", help=meaning)
    options.add_seed(parser, "the same seed gives the same report, whatever --jobs is")
    parser.add_argument(
        "--strategy",
        default="random",
        metavar="LEVEL[,LEVEL...]",
        help=f"one level for all seats, or one for each: {', '.join(BOT_LEVELS)} (default: random)",
    )
    parser.add_argument(
        "--rotate", action="store_true", help="move the bots up a seat after each game"
    )
    options.add_board_and_rules(parser)
    parser.add_argument("--json", action="store_true", help="the report as one JSON object")


def run(args: argparse.Namespace) -> int:
    from fool_tui.analysis.printing import ASCII, UNICODE, show
    from fool_tui.analysis.simulation import cores, simulate
    from fool_tui.analysis.simulation_report import simulation_json, simulation_text
    from fool_tui.terminal import shows_unicode

    plan = Plan(
        _strategies(args.strategy, args.players),
        SystemRandom().randrange(10**9) if args.seed is None else args.seed,
        options.board_from(args),
        options.rules_from(args),
        args.rotate,
        args.max_turns,
    )
    tally = Tally()
    tallies = simulate(plan, args.games, args.jobs or cores())
    progress = Progress(args.games, "games", "; Ctrl-C stops and reports")
    with suppress(KeyboardInterrupt), closing(tallies), progress:
        for tally in tallies:
            progress.show(tally.games)
    if args.json:
        print(json.dumps(simulation_json(plan, tally, args.games)))
    else:
        show(simulation_text(plan, tally, args.games, UNICODE if shows_unicode() else ASCII))
    return 0 if tally.games == args.games else _INTERRUPTED


def _strategies(text: str, players: int | None) -> tuple[str, ...]:
    levels = tuple(map(options.word, options.split_list(text) or [""]))
    for level in levels:
        make_bot(level)
    if len(levels) == 1:
        return levels * (players or 4)
    if len(levels) != (players or min(len(levels), MAX_PLAYERS)):
        raise SetupError(
            f"--strategy names {len(levels)} levels for {players or MAX_PLAYERS} seats; "
            "give one for all, or one for each"
        )
    return levels
