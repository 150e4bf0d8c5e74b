"""A line on standard error that says how far a long job is."""

import contextlib
import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import rich.progress

_EVERY = 0.2  # seconds, on a terminal
_EVERY_IN_A_LOG = 5


class StatusLine:
    """A terminal gets a bar, which is gone at the end. A log gets a line now and then."""

    def __init__(self) -> None:
        self._every = _EVERY if sys.stderr.isatty() else _EVERY_IN_A_LOG
        self._shown = time.monotonic()
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar:
            with contextlib.suppress(OSError):
                self._bar.stop()

    def say(self, line: str, done: int = 0, total: int | None = None) -> None:
        if time.monotonic() - self._shown < self._every:
            return
        self._shown = time.monotonic()
        with contextlib.suppress(OSError):  # the job must go on even if nobody reads its progress
            if not sys.stderr.isatty():
                print(line, file=sys.stderr, flush=True)
                return
            bar = self._bar = self._bar or _started_bar()
            bar.update(bar.task_ids[0], description=line, completed=done, total=total, refresh=True)


class Progress(StatusLine):
    """How much of a known total is done."""

    def __init__(self, total: int, unit: str, hint: str = "") -> None:
        super().__init__()
        self._total, self._unit = total, unit
        self._hint = hint if sys.stderr.isatty() else ""

    def show(self, done: int) -> None:
        if done:
            line = f"{done:,} of {self._total:,} {self._unit}, {done / self._total:.0%}"
            self.say(line + self._hint, done, self._total)


def _started_bar() -> "rich.progress.Progress":
    """Rich loads only here, since most jobs are over before they would be shown."""
    from rich import console, progress

    screen = console.Console(stderr=True)
    screen.width -= 3  # room for the ^C that a terminal echoes
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeRemainingColumn(compact=True),
        console=screen,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar
