"""What a guest's terminal can do, by what their client says and never by our own environment."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from fool_tui.server.limits import MAX_COLUMNS, MAX_LINES
from fool_tui.terminal import allows_unicode
from fool_tui.ui.theme.palettes import Depth

_TRUE_COLOUR = re.compile("direct|truecolor|24bit|kitty|alacritty|ghostty|wezterm|^foot|^contour")
_OLD = re.compile(r"^(vt\d+|ansi|cons25|sun)\b")
_COLOURLESS = re.compile(r"^vt\d+|-(m|mono)$")


class Terminal(NamedTuple):
    depth: Depth
    unicode: bool

    @classmethod
    def of(cls, term: str, environment: Mapping[str, str]) -> "Terminal":
        """`ssh` always passes TERM, often the locale, and the rest only where it is told to."""
        term = term.lower()
        depth: Depth
        if environment.get("NO_COLOR") or _COLOURLESS.search(term):
            depth = "none"
        elif _TRUE_COLOUR.search(f"{term} {environment.get('COLORTERM', '')}"):
            depth = "true"
        else:
            depth = "256" if "256" in term else "16"
        return cls(depth, allows_unicode({**environment, "TERM": term}, not _OLD.match(term)))


def usable_size(columns: int, lines: int) -> tuple[int, int]:
    """A client with no window says 0 by 0, and any client can claim billions."""
    return min(columns or 80, MAX_COLUMNS), min(lines or 24, MAX_LINES)
