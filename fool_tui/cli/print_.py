"""`fool print`: a board and its rules, for a game with coins."""

import argparse
import sys
from pathlib import Path

from fool_tui.cli import options
from fool_tui.export.page.printing import PAPERS, print_text, write_print


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool print --board quick --paper letter -o board.html"
    options.add_board_and_rules(parser)
    parser.add_argument(
        "--paper", type=options.word, choices=PAPERS, default="a4", help="(default: a4)"
    )
    options.add_output(parser)


def run(args: argparse.Namespace) -> int:
    text = print_text(options.board_from(args), options.rules_from(args), args.paper)
    if args.output == Path("-"):
        sys.stdout.buffer.write(f"{text}\n".encode())
    else:
        write_print(args.output, text, replace=args.force)
    return 0
