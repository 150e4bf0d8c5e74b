"""Options that `host`, `join` and `resume` share."""

import argparse

from fool_tui.cli import options
from fool_tui.lan.addresses import Address, parse_address
from fool_tui.storage.settings import Settings
from fool_tui.table.roster import DEFAULT_NAME, usual_name


def add_name(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", help="your name at the table (the app remembers the last one)")


def name_from(args: argparse.Namespace) -> str:
    """Only the app remembers a name, so that a script's result doesn't depend on the settings."""
    if args.name is not None:
        return str(args.name)
    return usual_name(Settings.load()) if options.front_end(args) == "app" else DEFAULT_NAME


def add_listen(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--listen",
        metavar="HOST:PORT",
        help=f"where the others reach you; port 0 is any free one (default: {default})",
    )


def listen_from(args: argparse.Namespace, default_port: int = 0) -> Address | None:
    return None if args.listen is None else parse_address(args.listen, default_port, listening=True)
