"""What the printed reports share: numbers, columns and bars, 80 cells wide at most."""

import sys
from collections.abc import Iterable
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from fool_tui.terminal import shows_unicode

WIDTH = 79


class Ink(NamedTuple):
    """The characters that a report draws with. Each run goes from least to most."""

    bar: str  # the parts of one cell
    heights: str
    shades: str
    road: str  # along, up, and the corners clockwise from the top left


UNICODE = Ink("▏▎▍▌▋▊▉█", "▁▂▃▄▅▆▇█", "·░▒▓█", "─│╭╮╯╰")
ASCII = Ink("#", "_.-=*#", ".:+*#", "-|++++")


def print_lines(lines: Iterable[Text]) -> None:
    """Print, in colour only on a terminal."""
    console = Console(force_terminal=sys.stdout.isatty(), soft_wrap=True)
    for line in lines:
        line.rstrip()
        with console.capture() as capture:
            console.print(line)
        # Written by us, since Rich has its own way of ending on a closed pipe.
        sys.stdout.write(capture.get())


def heading(title: str, note: str = "") -> list[Text]:
    return [Text(), Text.assemble((title, "bold"), (f"  {note}", "dim"))]


def paragraph(text: str, indent: int = 0, style: str = "") -> list[Text]:
    lines = Text(text, style).wrap(Console(), WIDTH - indent)
    return [Text(" " * indent) + line for line in lines]


def column(text: str, width: int) -> str:
    """The text at exactly this width; a full stop shows where it was cut."""
    if cell_len(text) > width:
        text = set_cell_size(text, width - 1) + "."
    return set_cell_size(text, width)


def bar(ink: Ink, fraction: float, width: int) -> str:
    whole, part = divmod(round(fraction * width * len(ink.bar)), len(ink.bar))
    return (ink.bar[-1] * whole + (ink.bar[part - 1] if part else "")).ljust(width)


def step_of(fraction: float, steps: int) -> int:
    """Which of so many equal bands from 0 to 1 holds this."""
    return min(int(fraction * steps), steps - 1)


def own_ink() -> Ink:
    return UNICODE if shows_unicode() else ASCII
