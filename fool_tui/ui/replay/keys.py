"""The keys of the replay. Help and the command palette list those with a tooltip."""

from textual.binding import Binding, BindingType

from fool_tui.ui.board.page import SCROLL_KEYS
from fool_tui.ui.replay.marks import KINDS, MISTAKE, NOTE, TURNING_POINT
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


def _marks(key: str, kind: str, label: str = "") -> list[Binding]:
    """Only those with a `label` of their own are in the key bar."""
    keys = f"{key} {key.upper()} {key if label else f'{key} {key.upper()}'}"
    tooltip = f"The next {kind}, marked {KINDS[kind][0]}; with Shift, the last"
    return _both_ways(keys, f"jump({kind!r}, {{}})", label or f"Next {kind}", tooltip, bool(label))


_RELATED = "Go to this game's origin, its branches or the rest of its series"
POINT_KEYS = [
    *_both_ways("shift+right shift+left Shift+←→", "point({}, 0)", "Tiles", "Point at a tile"),
    Binding("shift+up", "point(0, -1)", show=False),
    Binding("shift+down", "point(0, 1)", show=False),
]
# The key bar takes as many as fit, from the top.
REPLAY_KEYS: list[BindingType] = [
    Binding("space", "play", "Play", tooltip="Play or pause"),
    *_both_ways("right left ←→", "step({})", "Step", "One throw or choice on or back", True),
    *_marks("m", MISTAKE, "Mistake"),
    # A game that is known to have relatives shows the key, and any other still takes it.
    Binding("b", "related(True)", "Related", tooltip=_RELATED),
    Binding("b", "related(False)", "Related", False, tooltip=_RELATED),
    Binding("n", "note", "Note", tooltip="Write or change the note on this moment"),
    Binding("s", "share", "Share", tooltip="Send the game to a friend, or keep a copy"),
    Binding("i", "report", "Report", tooltip="Each player's luck, and the costliest choices"),
    Binding("l,slash", "log", "Log", tooltip="Search the log and notes, and pick a moment"),
    Binding("c", "chances", "Chances", tooltip="Chart winning chances, or progress"),
    Binding("y", "practise", "Try it again", tooltip="Choose again where a player went wrong"),
    Binding("p", "play_on", "Play on", tooltip="Start a new game from this moment"),
    *_both_ways("down up ↑↓", "turn({})", "Turn", "One turn on or back", True),
    *_both_ways("] [ []", "jump('', {})", "Marks", "The last or next mark"),
    Binding("home", "look_back(0)", "Start", False, "Home", tooltip="Go to the start"),
    Binding("end", "end", "End", False, "End", tooltip="Go to the end"),
    QUIT,
    Binding("g", "go_to", "Go to", False, tooltip="Go to a turn by its number"),
    *_both_ways("+,= - + -", "speed({})", "Speed", "Play faster or slower"),
    Binding("w", "what_else", "What else", False, tooltip="The other throws, in place of the card"),
    *_marks("j", NOTE),
    *_marks("a", "Arcana"),
    *_marks("d", "duel"),
    *_marks("x", "Death"),
    *_marks("e", "change of lead"),
    *_marks("t", TURNING_POINT),
    *POINT_KEYS,
    *SCROLL_KEYS,
    RULES,
    SETTINGS,
    BACK,
    HELP,
    COMMANDS,
]
