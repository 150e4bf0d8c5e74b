"""Parse the command line, run a subcommand, and turn errors into one line and a status."""

import argparse
import gc
import importlib
import keyword
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any, NoReturn

from engine import FoolError, SetupError
from fool_tui import __version__
from fool_tui.cli.options import front_end
from fool_tui.cli.streams import complain, drop_output, prepare_streams
from fool_tui.storage.errors import os_reason, show_path

# Each name is a module of this package, loaded only when it is the one that runs.
COMMANDS = {
    "play": "play a game on this terminal",
    "resume": "go on with a saved game",
    "rematch": "play the next game after a finished one, with the same people",
    "replay": "scrub through a game, or browse the saved and bundled ones",
    "verify": "check game files against the rules, and a LAN game's dice and signatures",
    "export": "write a game as a story, JSON Lines, an asciinema recording or a web page",
    "import": "turn exported JSON Lines back into a game file",
    "analyse": "show a game's winning chances, luck and mistakes",
    "stats": "show the players' records: wins, rivals, streaks, luck and cards met",
    "simulate": "play many games between bots, and report their statistics",
    "host": "open a game for players on your network",
    "join": "take a seat in a LAN game, or watch it",
    "serve": "run an SSH server for friends to play on",
    "admin": "look after that server: see who is on, ban, back up",
    "rules": "print the rules as played",
    "completion": "print a script that teaches your shell to complete these commands",
}
# These only print, so they fail if standard output is closed. The others still run.
_PRINTING = ("export", "analyse", "simulate", "stats", "rules", "completion")
_FULL_SCREEN = (None, "play", "resume", "rematch", "replay", "host", "join")


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # A script that shortened an option would break when a later release adds one like it.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"fool: {show_path(message)}; see '{self.prog} --help'\n")


def build_parser(argv: Sequence[str] | None = None) -> Parser:
    """Given a command line, only the subcommand that it names is loaded."""
    parser = Parser(
        prog="fool",
        description="Fool's Journey, NotBored's tarot race game. With no command, the menu.",
        epilog="example: fool play --players Ann,Bob --bots 1",
    )
    parser.add_argument("--version", action="version", version=f"fool {__version__}")
    _module("menu").configure(parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, job in COMMANDS.items():
        command = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        if argv is None or name in argv:
            _module(name).configure(command)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    # Loading makes many objects and little garbage; the default would scan them again and again.
    gc.set_threshold(20_000)
    output_closed = sys.stdout is None
    prepare_streams()
    status = 0
    try:
        argv = sys.argv[1:] if argv is None else argv
        args = build_parser(argv).parse_args(argv)
        to_file = str(getattr(args, "output", "-")) != "-"
        if output_closed and args.command in _PRINTING and not to_file:
            raise FoolError("can't write to standard output: it is closed")
        if args.command in _FULL_SCREEN and front_end(args) == "app":
            gc.disable()  # which saves a tenth of the start; ui.launch turns it on again
        status = _module(args.command or "menu").run(args)
        sys.stdout.flush()
    except FoolError as error:
        complain(error)
        status = 2 if isinstance(error, SetupError) else 1
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        pass  # the reader has gone, as after `| head`; a failure that was found still counts
    except OSError as error:  # such as a full disk behind standard output
        place = f"{show_path(error.filename)}: " if isinstance(error.filename, str) else ""
        complain(f"can't go on: {place}{os_reason(error)}")
        status = 1
    finally:
        drop_output()
    return status


def _module(command: str) -> ModuleType:
    name = f"{command}_" if keyword.iskeyword(command) else command
    return importlib.import_module(f"fool_tui.cli.{name}")
