"""The parser and its completion; running a subcommand, whose error is one line and a status."""

import argparse
import gc
import importlib
import sys
from collections.abc import Coroutine, Sequence
from typing import Any, NoReturn

from engine import FoolError, SetupError
from engine.house_rules import HOUSE_RULES
from engine.setup import BOT_LEVELS
from fool_tui import __version__
from fool_tui.cli import options
from fool_tui.cli.streams import complain, drop_output, prepare_streams
from fool_tui.storage.errors import os_reason, show_path
from fool_tui.storage.paths import typed_path

# Each command's module, which is loaded only when it is wanted, and its job.
COMMANDS = {
    "play": ("games", "play a game on this terminal"),
    "daily": ("games", "play the daily journey, which is the same game for everyone today"),
    "party": ("games", "play on this screen with friends who join from their phones"),
    "resume": ("games", "go on with a saved game"),
    "rematch": ("games", "play the next game after a finished one, with the same people"),
    "replay": ("front_ends", "scrub through a game, or browse the saved and bundled ones"),
    "verify": ("files", "check game files against the rules, and a LAN game's dice and signatures"),
    "export": (
        "files",
        "write a game as a story, JSON Lines, an asciinema recording or a web page",
    ),
    "import": ("files", "turn exported JSON Lines back into a game file"),
    "print": ("files", "write a board and its rules as a page to print, for a game with coins"),
    "analyse": ("reports", "show a game's winning chances, luck and mistakes"),
    "stats": ("reports", "show the players' records: wins, rivals, streaks, luck and cards met"),
    "simulate": ("reports", "play many games between bots, and report their statistics"),
    "host": ("lan", "open a game for players on your network"),
    "join": ("lan", "take a seat in a LAN game, or watch it"),
    "serve": ("serve", "run an SSH server for friends to play on"),
    "admin": ("admin", "look after that server: see who is on, ban, back up"),
    "rules": ("reports", "print the rules as played"),
    "completion": ("entry", "print a script that teaches your shell to complete these commands"),
}
# These only print, so they fail if standard output is closed. The others still run.
_PRINTING = ("export", "print", "analyse", "simulate", "stats", "rules", "completion")
_FULL_SCREEN = (None, "play", "daily", "party", "resume", "rematch", "replay", "host", "join")
# Options that take lists, so that the parser itself can't be given their choices.
_SUGGESTIONS = {
    "rule": [f"{name}={value}" for name, values in HOUSE_RULES.items() for value in values],
    "level": BOT_LEVELS,
    "strategy": BOT_LEVELS,
}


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
    options.add_speed(parser)
    # A name of its own, since a subcommand's default would undo `fool --plain play`.
    parser.add_argument(
        "--plain", action="store_true", dest="plain_menu", help="the menu in lines of prose"
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, (module, job) in COMMANDS.items():
        command = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        if argv is None or name in argv:
            _load(module, f"configure_{name}")(command)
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
        if args.command in _FULL_SCREEN and options.front_end(args) == "app":
            gc.disable()  # which saves a tenth of the start; ui.launch turns it on again
        module = COMMANDS[args.command][0] if args.command else "front_ends"
        outcome = _load(module, f"run_{args.command or 'menu'}")(args)
        if isinstance(outcome, Coroutine):
            import asyncio  # which the commands that only print start without

            outcome = asyncio.run(outcome)
        status = outcome or 0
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


def _load(module: str, function: str) -> Any:
    return getattr(importlib.import_module(f"fool_tui.cli.{module}"), function)


def configure_completion(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'example: eval "$(fool completion bash)"'
    parser.add_argument("shell", type=options.word, choices=["bash", "zsh"], help="your shell")


def run_completion(args: argparse.Namespace) -> None:
    import shtab

    parser = build_parser()
    _suggest(parser, shtab.FILE)
    # shtab's way of writing "one or more" makes zsh complete only the first of them.
    print(shtab.complete(parser, args.shell).replace('"(*):', '"*:'))


def _suggest(parser: argparse.ArgumentParser, files: object) -> None:
    for action in parser._actions:  # argparse has no public way to list them
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _suggest(command, files)
        elif action.metavar == "FILE" or action.type is typed_path:
            vars(action)["complete"] = files
        elif action.dest in _SUGGESTIONS:
            action.choices = _SUGGESTIONS[action.dest]
