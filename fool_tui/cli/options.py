"""Options that several subcommands share."""

import argparse
import os
import sys
from typing import Any
from urllib.parse import urlsplit

from engine import CLASSIC, Board, HouseRules, SetupError
from engine.errors import quote
from engine.house_rules import HOUSE_RULES
from engine.setup import MAX_PLAYERS, MIN_PLAYERS
from fool_tui.lan.addresses import Address, parse_address
from fool_tui.storage.boards import find_board
from fool_tui.storage.records import CLOCKS
from fool_tui.storage.titles import save_path
from fool_tui.table.answers import split_list as split_list
from fool_tui.table.pace import PACES


def word(text: str) -> str:
    """An option's value, in any letter case."""
    return text.strip().lower()


def add_number(
    parser: argparse.ArgumentParser, flag: str, allowed: range, meaning: str, **settings: Any
) -> None:
    def parse(text: str) -> int:
        try:
            if (number := int(text)) in allowed:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(
            f"needs a whole number from {allowed[0]:,} to {allowed[-1]:,}, not {quote(text)}"
        )

    parser.add_argument(flag, type=parse, help=meaning, **{"metavar": "N", **settings})


def add_board_and_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--board", metavar="FILE", help="a board file, or a known board's name")
    rules = "; ".join(f"{name}={'|'.join(values)}" for name, values in HOUSE_RULES.items())
    parser.add_argument(
        "--rule",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"a house rule; may be repeated ({rules})",
    )


def board_from(args: argparse.Namespace) -> Board:
    return CLASSIC if args.board is None else find_board(args.board)


def rules_from(args: argparse.Namespace) -> HouseRules:
    rules = {}
    for item in (item for text in args.rule for item in split_list(text)):
        name, equals, value = item.partition("=")
        if not equals:
            raise SetupError(f"--rule needs NAME=VALUE, such as ending=exact, not {quote(item)}")
        rules[word(name)] = word(value)
    return HouseRules.from_mapping(rules)


def add_save(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--save",
        type=save_path,
        metavar="FILE",
        help="where to record the game; never overwrites (default: the data folder)",
    )


def add_games(parser: argparse.ArgumentParser) -> None:
    meaning = "in plain and JSON modes, stay for so many games (default: 1)"
    add_number(parser, "--games", range(1, 10_001), meaning, default=1)


def add_clock(parser: argparse.ArgumentParser) -> None:
    meaning = "the time for each answer, after which a bot gives it (default: no clock)"
    add_number(parser, "--clock", CLOCKS, meaning, metavar="SECONDS")


def add_seats(parser: argparse.ArgumentParser, default: str) -> None:
    meaning = f"seats in all, with yours and the bots' (default: {default})"
    add_number(parser, "--seats", range(MIN_PLAYERS, MAX_PLAYERS + 1), meaning)


def add_speed(parser: argparse.ArgumentParser) -> None:
    # No default, so that a subcommand doesn't undo `fool --speed fast play`.
    parser.add_argument(
        "--speed",
        type=word,
        choices=list(PACES),
        default=argparse.SUPPRESS,
        help="the pace of animation and bots",
    )


def speed_from(args: argparse.Namespace) -> str | None:
    return getattr(args, "speed", None)


def add_front_ends(parser: argparse.ArgumentParser, json: bool = True) -> None:
    add_speed(parser)
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--plain", action="store_true", help="lines of prose and prompts, for screen readers"
    )
    if json:
        group.add_argument("--json", action="store_true", help="one JSON object a line")


def front_end(args: argparse.Namespace) -> str:
    """Which front end to run: "json", "plain" or "app"."""
    if getattr(args, "json", False):
        return "json"
    terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    dumb = os.environ.get("TERM") in ("dumb", "unknown")
    plain = getattr(args, "plain", False) or getattr(args, "plain_menu", False)
    return "app" if terminal and not dumb and not plain else "plain"


def add_game(parser: argparse.ArgumentParser, default: str = "") -> None:
    """With a `default`, which says what happens without one, the game may be left out."""
    meaning = "a game file, or a game's title"
    if default:
        parser.add_argument(
            "file", nargs="?", metavar="FILE", help=f"{meaning} (default: {default})"
        )
    else:
        parser.add_argument("file", metavar="FILE", help=meaning)


def add_listen(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--listen",
        metavar="HOST:PORT",
        help=f"where the others reach you; port 0 is any free one (default: {default})",
    )


def listen_from(args: argparse.Namespace, default_port: int = 0) -> Address | None:
    return None if args.listen is None else parse_address(args.listen, default_port, listening=True)


def add_public_url(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--public-url",
        type=_page_address,
        metavar="URL",
        help="the address that a proxy or a tunnel gives the page",
    )


def _page_address(text: str) -> str:
    """As a browser will give it back: in lower case, with no usual port, and ending in a slash."""
    url = urlsplit(text.strip())
    if url.scheme not in ("http", "https") or not url.hostname or url.query or url.fragment:
        raise argparse.ArgumentTypeError(
            "it must be an http:// or https:// address, with no ? or #"
        )
    place = url.netloc.lower().removesuffix(":443" if url.scheme == "https" else ":80")
    return f"{url.scheme}://{place}{url.path.rstrip('/')}/"
