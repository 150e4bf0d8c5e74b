"""`fool stats`: the records of everyone who has played here."""

import argparse
import json

from fool_tui.analysis.progress import StatusLine
from fool_tui.analysis.saved_stats import saved_stats
from fool_tui.analysis.stats_wording import find_player
from fool_tui.cli.streams import complain

_MOST_TOLD = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool stats --json"
    parser.add_argument("name", nargs="?", metavar="NAME", help="one player (default: everyone)")
    parser.add_argument("--json", action="store_true", help="one JSON object")


def run(args: argparse.Namespace) -> int:
    with StatusLine() as status:
        stats, problems = saved_stats(status.say)
    for problem in problems[:_MOST_TOLD]:
        complain(f"left out {problem}")
    if len(problems) > _MOST_TOLD:
        complain(f"left out {len(problems) - _MOST_TOLD:,} more; 'fool replay' lists them")
    name = None if args.name is None else find_player(stats, args.name)
    if args.json:
        print(json.dumps({**stats, "players": {name: stats["players"][name]}} if name else stats))
        return 0
    from fool_tui.analysis.printing import ASCII, UNICODE, show
    from fool_tui.analysis.stats_report import one_player, overview
    from fool_tui.terminal import shows_unicode

    ink = UNICODE if shows_unicode() else ASCII
    show(one_player(stats, name, ink) if name else overview(stats, ink))
    return 0
