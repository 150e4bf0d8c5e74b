"""`fool` with no subcommand."""

import argparse

from fool_tui.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_speed(parser)
    # A name of its own, since a subcommand's default would undo `fool --plain play`.
    parser.add_argument(
        "--plain", action="store_true", dest="plain_menu", help="the menu in lines of prose"
    )


def run(args: argparse.Namespace) -> int:
    import asyncio

    if options.front_end(args) == "app":
        from fool_tui.ui.launch import show

        asyncio.run(show(None, options.speed_from(args)))
    else:
        from fool_tui.cli.front_ends import plain_menu

        asyncio.run(plain_menu(args))
    return 0
