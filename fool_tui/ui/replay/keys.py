"""The keys of the replay. Help and the command palette list those with a tooltip."""

from textual.binding import Binding, BindingType

from fool_tui.ui.board.page import SCROLL_KEYS
from fool_tui.ui.replay.marks import KINDS, TURNING_POINT
from fool_tui.ui.widgets.page import BACK, COMMANDS, HELP, QUIT, RULES, SETTINGS


def _both_ways(
    keys: str, action: str, label: str, tooltip: str, show: bool = False
) -> list[Binding]:
    """A key forward and a key back, listed as one. `action` has {} where the way goes."""
    forward, back, display = keys.split(maxsplit=2)
    return [
        Binding(forward, action.format(1), label, show, display, tooltip=tooltip),
        Binding(back, action.format(-1), show=False),
    ]


def _marks(key: str, kind: str) -> list[Binding]:
    keys = f"{key} {key.upper()} "
    tooltip = f"The next or last {kind}, marked {KINDS[kind][0]}"
    return _both_ways((keys * 2).strip(), f"jump({kind!r}, {{}})", f"Next {kind}", tooltip)


REPLAY_KEYS: list[BindingType] = [
    Binding("space", "play", "Play", tooltip="Play or pause"),
    *_both_ways("right left ←→", "step({})", "Step", "One event on or back", True),
    Binding("l,slash", "log", "Log", tooltip="Search the log, filter it and pick a moment"),
    Binding("c", "chances", "Chances", tooltip="Chart winning chances, or progress"),
    Binding("p", "play_on", "Play on", tooltip="Start a new game from this moment"),
    *_both_ways("down up ↑↓", "turn({})", "Turn", "One turn on or back", True),
    *_both_ways("] [ []", "jump('', {})", "Marks", "The last or next mark", True),
    Binding("home", "seek(0)", "Start", False, "Home", tooltip="Go to the start"),
    Binding("end", "end", "End", False, "End", tooltip="Go to the end"),
    QUIT,
    Binding("g", "go_to", "Go to", tooltip="Go to a turn by its number"),
    Binding("i", "report", "Analysis", tooltip="Each player's luck and mistakes"),
    *_both_ways("+,= - + -", "speed({})", "Speed", "Play faster or slower", True),
    *_marks("a", "Arcana"),
    *_marks("d", "duel"),
    *_marks("x", "Death"),
    *_marks("e", "change of lead"),
    *_marks("t", TURNING_POINT),
    *_both_ways("shift+right shift+left Shift+←→", "point({}, 0)", "Tiles", "Point at a tile"),
    Binding("shift+up", "point(0, -1)", show=False),
    Binding("shift+down", "point(0, 1)", show=False),
    *SCROLL_KEYS,
    RULES,
    SETTINGS,
    BACK,
    HELP,
    COMMANDS,
]
