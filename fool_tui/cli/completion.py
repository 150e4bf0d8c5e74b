"""`fool completion`: a completion script, made from the parser itself."""

import argparse

from engine.house_rules import HOUSE_RULES
from engine.setup import BOT_LEVELS
from fool_tui.cli import options
from fool_tui.cli.entry import build_parser

# Options that take lists, so that the parser itself can't be given their choices.
_SUGGESTIONS = {
    "rule": [f"{name}={value}" for name, values in HOUSE_RULES.items() for value in values],
    "level": BOT_LEVELS,
    "strategy": BOT_LEVELS,
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'example: eval "$(fool completion bash)"'
    parser.add_argument("shell", type=options.word, choices=["bash", "zsh"], help="your shell")


def run(args: argparse.Namespace) -> int:
    import shtab

    parser = build_parser()
    _suggest(parser, shtab.FILE)
    # shtab's way of writing "one or more" makes zsh complete only the first of them.
    print(shtab.complete(parser, args.shell).replace('"(*):', '"*:'))
    return 0


def _suggest(parser: argparse.ArgumentParser, files: object) -> None:
    for action in parser._actions:  # argparse has no public way to list them
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _suggest(command, files)
        elif action.metavar == "FILE" or action.type is options.file_path:
            vars(action)["complete"] = files
        elif action.dest in _SUGGESTIONS:
            action.choices = _SUGGESTIONS[action.dest]
