"""`fool` with no subcommand."""

import argparse

from fool_tui.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_speed(parser)
