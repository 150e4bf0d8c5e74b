"""`fool analyse`, `stats`, `simulate` and `rules`: the commands that print a report."""

import argparse
import json
import shutil
import textwrap
from collections.abc import Iterator
from contextlib import closing, suppress
from random import SystemRandom

from engine import SetupError, make_bot
from engine.setup import BOT_LEVELS, MAX_PLAYERS, MIN_PLAYERS
from fool_tui.analysis.batch import MAX_TURNS, Plan
from fool_tui.analysis.printing import own_ink, paragraph, print_lines
from fool_tui.analysis.review_report import event_table, review_json, summary
from fool_tui.analysis.saved_stats import saved_stats
from fool_tui.analysis.simulation import cores, simulate
from fool_tui.analysis.simulation_report import simulation_json, simulation_text
from fool_tui.analysis.stats_wording import find_player, overview, player_prose
from fool_tui.analysis.tally import Tally
from fool_tui.analysis.wording import review_of
from fool_tui.cli import options
from fool_tui.cli.streams import Progress, StatusLine, complain
from fool_tui.storage.errors import show_path
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import SEEDS
from fool_tui.storage.story import introduction, last_words
from fool_tui.storage.titles import find_game
from fool_tui.words.rules import Section, rule_sections

_MOST_TOLD = 3
GAMES = range(1, 10**9 + 1)
JOBS = range(1, 1025)
TURNS = range(1, 100_001)
_INTERRUPTED = 130
_WIDTHS = range(40, 101)


def configure_analyse(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool analyse back-from-death --summary"
    options.add_game(parser)
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--summary", action="store_true", help="leave out the table of events")
    group.add_argument("--json", action="store_true", help="one JSON object an event")


def run_analyse(args: argparse.Namespace) -> int:
    path = find_game(args.file)
    recording = read_game(path)
    with Progress(recording.history.count, "events") as progress:
        reviewed = review_of(recording, lambda number, verdict: progress.show(number))
    if args.json:
        for line in review_json(recording, reviewed):
            print(json.dumps(line))
    else:
        for sentence in (*introduction(recording), last_words(recording)):
            print_lines(paragraph(sentence))
        if not args.summary:
            print_lines(event_table(recording, reviewed))
        print_lines(summary(recording, reviewed, own_ink()))
    if recording.problem:
        complain(f"{show_path(path)}: {recording.problem}; analysed the sound part")
    return int(recording.damaged)


def configure_stats(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool stats --json"
    parser.add_argument("name", nargs="?", metavar="NAME", help="one player (default: everyone)")
    parser.add_argument("--json", action="store_true", help="one JSON object")


def run_stats(args: argparse.Namespace) -> None:
    with StatusLine() as status:
        stats, problems = saved_stats(status.say)
    for problem in problems[:_MOST_TOLD]:
        complain(f"left out {problem}")
    if len(problems) > _MOST_TOLD:
        complain(f"left out {len(problems) - _MOST_TOLD:,} more; 'fool replay' lists them")
    name = None if args.name is None else find_player(stats, args.name)
    if args.json:
        print(json.dumps({**stats, "players": {name: stats["players"][name]}} if name else stats))
    elif name:
        print_lines(line for sentence in player_prose(stats, name) for line in paragraph(sentence))
    else:
        print_lines(overview(stats, own_ink()))


def configure_simulate(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool simulate --games 20000 --players 4 --rule ending=exact"
    players = range(MIN_PLAYERS, MAX_PLAYERS + 1)
    for flag, allowed, default, meaning in (
        ("--games", GAMES, 10_000, "how many to play (default: 10,000)"),
        ("--players", players, None, "seats at each (default: one for each strategy, or 4)"),
        ("--jobs", JOBS, None, "processes to use (default: one for each core)"),
        ("--max-turns", TURNS, MAX_TURNS, f"where a game is stopped (default: {MAX_TURNS:,})"),
        ("--seed", SEEDS, None, "the same seed gives the same report, whatever --jobs is"),
    ):
        options.add_number(parser, flag, allowed, meaning, default=default)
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


def run_simulate(args: argparse.Namespace) -> int:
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
        print_lines(simulation_text(plan, tally, args.games, own_ink()))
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


def configure_rules(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool rules --rule ending=exact"
    options.add_board_and_rules(parser)


def run_rules(args: argparse.Namespace) -> None:
    sections = rule_sections(options.board_from(args), options.rules_from(args))
    width = min(max(shutil.get_terminal_size().columns - 1, _WIDTHS[0]), _WIDTHS[-1])
    print("\n\n".join(block for section in sections for block in _blocks(section, width)))


def _blocks(section: Section, width: int) -> Iterator[str]:
    yield section.title.upper()
    for text in section.paragraphs:
        yield textwrap.fill(text, width)
    if section.table:
        indent = max(len(term) for term, _ in section.table) + 4
        yield "\n".join(
            textwrap.fill(
                meaning,
                width,
                initial_indent=f"  {term}".ljust(indent),
                subsequent_indent=" " * indent,
            )
            for term, meaning in section.table
        )
