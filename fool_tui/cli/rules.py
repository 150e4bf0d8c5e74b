"""`fool rules`: the rules as played."""

import argparse
import shutil
import textwrap
from collections.abc import Iterator

from fool_tui.cli import options
from fool_tui.words.rules import Section, rule_sections

_WIDTHS = range(40, 101)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fool rules --rule ending=exact"
    options.add_board_and_rules(parser)


def run(args: argparse.Namespace) -> int:
    sections = rule_sections(options.board_from(args), options.rules_from(args))
    width = min(max(shutil.get_terminal_size().columns - 1, _WIDTHS[0]), _WIDTHS[-1])
    print("\n\n".join(block for section in sections for block in _blocks(section, width)))
    return 0


def _blocks(section: Section, width: int) -> Iterator[str]:
    yield section.title.upper()
    for paragraph in section.paragraphs:
        yield textwrap.fill(paragraph, width)
    if section.table:
        indent = max(len(term) for term, _ in section.table) + 4
        yield "\n".join(
            textwrap.fill(
                meaning,
                width,
                initial_indent=f"  {term}".ljust(indent),
                subsequent_indent=" " * indent,
            )
            for term, meaning in section.table
        )
