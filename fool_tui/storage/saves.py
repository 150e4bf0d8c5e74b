"""Finding saved games."""

import contextlib
from pathlib import Path

from fool_tui.storage.errors import FileError
from fool_tui.storage.home import SUFFIX, games_folder
from fool_tui.storage.locks import check_idle
from fool_tui.storage.recording import Recording, read_game


def saved_games(folder: Path | None = None) -> list[Path]:
    """The game files in a folder, by default the data folder's, last played first."""
    played = {}
    for path in (folder or games_folder()).glob(f"*{SUFFIX}"):
        with contextlib.suppress(OSError):
            played[path] = path.stat().st_mtime_ns
    return sorted(played, key=lambda path: (played[path], path), reverse=True)


def latest_unfinished() -> tuple[Path, Recording] | None:
    """Peers may share a data folder, so a LAN game's file that is in use comes last."""
    in_use = None
    for path in saved_games():
        with contextlib.suppress(FileError):
            recording = read_game(path)
            if recording.history.state.winner is None:
                if recording.header.over_lan:
                    in_use = in_use or (path, recording)
                    check_idle(path)
                return path, recording
    return in_use
