"""Options that `host`, `join` and `resume` share."""

import argparse

from fool_tui.lan.addresses import Address, parse_address
from fool_tui.table.roster import DEFAULT_NAME


def add_name(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", default=DEFAULT_NAME, help="your name at the table")


def add_listen(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--listen",
        metavar="HOST:PORT",
        help=f"where the others reach you; port 0 is any free one (default: {default})",
    )


def listen_from(args: argparse.Namespace, default_port: int = 0) -> Address | None:
    return None if args.listen is None else parse_address(args.listen, default_port, listening=True)
