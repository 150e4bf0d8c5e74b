"""The turn clock as the prompt shows it."""

from math import ceil

from fool_tui.table.clock import GRACE
from fool_tui.table.views import GameView
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
CLOCK_WIDTH = 6


def is_urgent(game: GameView) -> bool:
    """Whether the last quarter has come, or the few seconds left after the others voted."""
    left, limit = game.time_left, game.recording.header.clock
    return left is not None and left <= (limit / 4 if limit else GRACE)


def clock_row(look: Look, game: GameView, cramped: bool) -> Row:
    if (left := game.time_left) is None:
        return []
    mark, role = ("!", "harm") if is_urgent(game) else (" ", "plain")
    return [look.span(f"{mark}{clock_face(left)}{' ' * (not cramped)}", role)]


def clock_face(left: float) -> str:
    """Such as 0:27, 59m, 23h or 3d. Only the last minutes count in seconds."""
    unit = _unit(left)
    count = ceil(left / unit)
    if unit == 1:
        return f"{count // _MINUTE}:{count % _MINUTE:02}"
    return f"{count}{ {_MINUTE: 'm', _HOUR: 'h', _DAY: 'd'}[unit] }"


def next_change(left: float) -> float:
    """Seconds until the face reads differently, so that a long clock seldom wakes its screen."""
    return left % _unit(left) or _unit(left)


def _unit(left: float) -> int:
    if left > 2 * _DAY:
        return _DAY
    return _HOUR if left > _HOUR else _MINUTE if left > 9 * _MINUTE else 1
