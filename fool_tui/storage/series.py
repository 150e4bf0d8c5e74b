"""The games that rematches link."""

import os
from itertools import count
from pathlib import Path

from fool_tui.storage.recording import Recording
from fool_tui.storage.records import MAX_SCORED, Series


def next_in_series(recording: Recording) -> Series:
    """What a rematch of this game carries. Those who have left keep their wins, if they return."""
    header = recording.header
    series = header.series or Series(header.id, 1, {})
    wins = {name: wins for name, wins in (series.score | recording.score).items() if wins}
    return Series(series.id, series.number + 1, dict(list(wins.items())[-MAX_SCORED:]))


def rematch_path(first: Path | None) -> Path | None:
    """After x.fool come x-2.fool, x-3.fool and so on. None means the data folder."""
    if first is None:
        return None
    paths = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
    return next(path for path in paths if not os.path.lexists(path))
